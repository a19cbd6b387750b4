package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** One hash function for keys of one width, a row to a lane. Hashes are ints or longs, as the function has it. */
public interface WordKernel {
    /** Writes the hash of each key under one seed. */
    void hash(MemorySegment keys, long first, int count, long seed, MemorySegment hashes, long at);

    /** Replaces each of {@code hashes} by the hash of its key, seeded by it. */
    void chain(MemorySegment keys, long first, int count, MemorySegment hashes, long at);

    static void warmUp(WordKernel kernel, WarmUpData data, int count) {
        kernel.hash(data.random, 0, 3 * count, count, data.spare, 0);
        kernel.chain(data.random, 0, 3 * count, data.spare, 0);
    }

    /** Writes one value to every row. C2 vectorizes this. */
    static void fill(long value, int width, int count, MemorySegment out, long at) {
        out = Segments.asNative(out);
        for (int i = 0; i < count; i++) {
            Segments.set(out, width, at + i, value);
        }
    }
}

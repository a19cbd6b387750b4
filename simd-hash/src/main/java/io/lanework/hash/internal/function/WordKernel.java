package io.lanework.hash.internal.function;

import java.lang.foreign.MemorySegment;

/** One hash function for keys of one width, a row to a lane. Hashes are ints or longs, as the function has it. */
public interface WordKernel {
    /** Writes the hash of each key under one seed. */
    void hash(MemorySegment keys, long first, int count, long seed, MemorySegment hashes, long at);

    /** Replaces each of {@code hashes} by the hash of its key, seeded by it. */
    void chain(MemorySegment keys, long first, int count, MemorySegment hashes, long at);

    static void drill(WordKernel kernel, MemorySegment random, MemorySegment spare, int count) {
        kernel.hash(random, 0, 3 * count, count, spare, 0);
        kernel.chain(random, 0, 3 * count, spare, 0);
    }
}

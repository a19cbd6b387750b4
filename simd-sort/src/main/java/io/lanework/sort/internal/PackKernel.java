package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;

/** Kernels that put native keys and their positions into words, and take them out again. Long words may lie where their keys do. */
interface PackKernel {
    static KernelDispatch<PackKernel> of(int keyWidth, WordLayout layout) {
        if (keyWidth == Integer.BYTES) {
            return layout.width() == Integer.BYTES ? IntInIntWords.DISPATCH : IntInLongWords.DISPATCH;
        }
        return layout.width() == Integer.BYTES ? LongInIntWords.DISPATCH : LongInLongWords.DISPATCH;
    }

    /** Writes the word of each key, whose position is its index. */
    void pack(MemorySegment keys, long first, int count, WordLayout layout, MemorySegment words);

    /** Writes each word's key, which is right if the layout shifts no bit out, and its position as the payload. */
    void unpack(MemorySegment words, long first, int count, WordLayout layout, Tuples out);

    static void warmUp(PackKernel kernel, WarmUpData data, int count) {
        WordLayout layout = new WordLayout(Long.BYTES, 0, 0, 10);
        kernel.pack(data.random, 0, 3 * count, layout, data.spare);
        kernel.unpack(data.random, 0, 3 * count, layout, new Tuples(data.spare, 8, data.spare, 4));
    }
}

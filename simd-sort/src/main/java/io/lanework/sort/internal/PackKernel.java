package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** Kernels that put a key and its position into one long, a <em>word</em>, and take them out again. */
interface PackKernel {
    /** A word is {@code (key - least) >>> shift} above {@code positionBits} bits of position, with the sign flipped. */
    record WordLayout(long least, int shift, int positionBits) {
        long word(long key, long position) {
            return ((((key - least) >>> shift) << positionBits) | position) ^ Long.MIN_VALUE;
        }

        int positionMask() {
            return (int) ((1L << positionBits) - 1);
        }
    }

    static KernelDispatch<PackKernel> of(int keyWidth) {
        return keyWidth == Integer.BYTES ? IntPack.DISPATCH : LongPack.DISPATCH;
    }

    /** Writes the word of each key, whose position is its index. May work in place on long keys. */
    void pack(MemorySegment keys, long first, int count, WordLayout layout, MemorySegment words);

    /** Writes the position in each word, as an int. */
    void positions(MemorySegment words, long first, int count, WordLayout layout, MemorySegment positions);

    /** Writes the key in each word, where the layout shifts no bit out. May work in place, front to back. */
    void keys(MemorySegment words, long first, int count, WordLayout layout, MemorySegment keys);

    /** Writes words of at most 32 bits as ints that sort alike. */
    void narrow(MemorySegment words, long first, int count, MemorySegment ints);

    /** Undoes {@link #narrow}. */
    void widen(MemorySegment ints, long first, int count, MemorySegment words);

    static void warmUp(PackKernel kernel, WarmUpData data, int count) {
        WordLayout layout = new WordLayout(0, 0, 10);
        kernel.pack(data.random, 0, 3 * count, layout, data.spare);
        kernel.positions(data.spare, 0, 3 * count, layout, data.random);
        kernel.keys(data.spare, 0, 3 * count, layout, data.random);
        kernel.narrow(data.spare, 0, 3 * count, data.random);
        kernel.widen(data.random, 0, 3 * count, data.spare);
    }
}

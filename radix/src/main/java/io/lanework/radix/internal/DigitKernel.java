package io.lanework.radix.internal;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** Kernels that turn a batch of keys into digits, and count digits. */
interface DigitKernel {
    static KernelDispatch<DigitKernel> of(int keyWidth) {
        return keyWidth == Integer.BYTES ? IntDigitKernel.DISPATCH : LongDigitKernel.DISPATCH;
    }

    /** Writes {@code key - base >>> shift & mask}. */
    void bits(MemorySegment keys, long first, int count, long base, int shift, int mask, int[] digits);

    /** Writes {@code clamp(key, least, greatest) - least >>> shift}. */
    void cells(MemorySegment keys, long first, int count, long least, long greatest, int shift, int[] digits);

    /** Searches for each key whose digit is marked {@link RangeFunction#UNSURE}. */
    void searchUnsure(MemorySegment keys, long first, int count, RangeFunction ranges, int[] digits);

    /** Takes one step of the search for every key. */
    void stepAll(MemorySegment keys, long first, int count, RangeFunction ranges, int step, int[] digits);

    /** Adds each digit to its counter, and may overwrite the digits. */
    void count(int[] digits, int count, int[] counters);

    /**
     * Counts the low bits of {@code key >>> shift}, unless the first keys hint at a frequent digit, and returns whether it
     * did. Always scalar: the increments set the pace, and in one loop they overlap the wait for memory.
     *
     * @param counters as many as a power of two
     */
    boolean countIfSpread(MemorySegment keys, long first, int count, int shift, int[] counters);

    /** Replaces each digit by its partition's cursor, and advances that. */
    static void claim(int[] digits, int count, int[] cursors) {
        for (int i = 0; i < count; i++) {
            digits[i] = cursors[digits[i]]++;
        }
    }

    static void warmUp(DigitKernel kernel, WarmUpData data, int count) {
        int[] digits = data.ints(0);
        int size = 4 * count - 1;
        kernel.cells(data.random, 0, size, -1, 1, 0, digits);
        kernel.bits(data.random, 0, size, 0, 0, count % 2 * 15, digits);
        kernel.count(digits, size, data.ints(1));
    }
}

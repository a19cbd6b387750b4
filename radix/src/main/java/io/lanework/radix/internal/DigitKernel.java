package io.lanework.radix.internal;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.simd.Twins;
import java.lang.foreign.MemorySegment;

/** Kernels that turn a batch of keys into digits, and count digits. */
interface DigitKernel {
    /** The counters past the last partition that {@link #count} needs. It leaves them at zero. */
    int SPARE_COUNTERS = 16;

    static Twins<DigitKernel> of(int keyWidth) {
        return keyWidth == Integer.BYTES ? IntDigitKernel.TWINS : LongDigitKernel.TWINS;
    }

    /** Writes {@code key - base >>> shift & mask}. */
    void bits(MemorySegment keys, long first, int count, long base, int shift, int mask, int[] digits);

    /** Writes {@code clamp(key, least, greatest) - least >>> shift}. */
    void cells(MemorySegment keys, long first, int count, long least, long greatest, int shift, int[] digits);

    /** One step of a binary search: adds {@code step} to each digit whose key is past that many more splitters. */
    void search(MemorySegment keys, long first, int count, long[] splitters, int step, int[] digits);

    /** Adds each digit to its counter. May overwrite the digits. */
    void count(int[] digits, int count, int[] counters);

    static void drill(DigitKernel kernel, MemorySegment random, MemorySegment spare, int count) {
        int[] digits = new int[Segments.BATCH];
        kernel.cells(random, 0, 4 * count - 1, -1, 1, 0, digits);
        kernel.bits(random, 0, 4 * count - 1, 0, 0, count % 2 == 0 ? 15 : 0, digits);
        kernel.count(digits, count, new int[16 + SPARE_COUNTERS]);
    }
}

package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;

/** Rows being sorted, each a native long, or <em>word</em>: a digit of its key above {@code rowBits} bits of row id. Sorting them is a stable sort of rows by digit. */
record DigitRows(MemorySegment memory, int rowBits) {
    static int rowBitsFor(int rows) {
        return Integer.SIZE - Integer.numberOfLeadingZeros((rows - 1) | 1);
    }

    long digit(long index) {
        return NativeMemory.getLong(Segments.asNative(memory), 8L * index) >>> rowBits;
    }

    /** Makes a batch of the rows in some words. */
    void select(KeyBatch batch, long first, int count) {
        batch.selectIn(memory, first, count, (int) ((1L << rowBits) - 1));
    }

    /** Makes a batch of a few rows from all over some words. */
    void sample(KeyBatch batch, int from, int to) {
        int count = Math.min(StringDigit.SAMPLED_ROWS, to - from);
        for (int i = 0; i < count; i++) {
            batch.rows[i] = row(from + (2L * i + 1) * (to - from) / (2L * count));
        }
        batch.select(batch.rows, count);
    }

    int row(long index) {
        return (int) (NativeMemory.getLong(Segments.asNative(memory), 8L * index) & ((1L << rowBits) - 1));
    }

    /** Writes the rows of a batch under their digits. */
    void put(KeyBatch batch, long first) {
        MemorySegment words = Segments.asNative(memory);
        long[] digits = batch.packed;
        int[] rows = batch.rows;
        for (int i = 0, count = batch.count; i < count; i++) {
            NativeMemory.setLong(words, 8L * (first + i), (digits[i] << rowBits) | rows[i]);
        }
    }

    /** Returns the first index whose digit equals that of the next word, or {@code to}. */
    int firstTie(int from, int to) {
        MemorySegment words = Segments.asNative(memory);
        long step = 1L << rowBits;
        for (int i = from; i < to - 1; i++) {
            if ((NativeMemory.getLong(words, 8L * i) ^ NativeMemory.getLong(words, 8L * (i + 1L))) < step) {
                return i;
            }
        }
        return to;
    }

    /** Whether some words are sorted. */
    boolean ascend(int from, int to) {
        MemorySegment words = Segments.asNative(memory);
        for (int i = from; i < to - 1; i++) {
            if (NativeMemory.getLong(words, 8L * i) > NativeMemory.getLong(words, 8L * (i + 1L))) {
                return false;
            }
        }
        return true;
    }

    /** Returns the first index in sorted words whose digit exceeds {@code digit}, or {@code to}. It gallops. */
    int after(long digit, int from, int to) {
        long low = from;
        long reach = 1;
        for (; low + reach <= to && digit(low + reach - 1) <= digit; reach *= 2) {
            low += reach;
        }
        for (reach /= 2; reach > 0; reach /= 2) {
            low += low + reach <= to && digit(low + reach - 1) <= digit ? reach : 0;
        }
        return (int) low;
    }
}

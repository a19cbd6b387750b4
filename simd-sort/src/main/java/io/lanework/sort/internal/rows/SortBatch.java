package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;

/**
 * Some rows, and one worker's arrays for their values. The loops over these arrays, here and in the digits, are so plain
 * that C2 vectorizes them.
 */
final class SortBatch {
    final int[] rows;
    final long[] values;
    final long[] digits;
    int count;

    private final int[] ints;
    private final long[] present;
    private boolean consecutive;

    SortBatch(int maxRows) {
        int capacity = Math.min(maxRows, Segments.BATCH);
        rows = new int[capacity];
        values = new long[capacity];
        digits = new long[capacity];
        ints = new int[capacity];
        present = new long[Math.ceilDiv(capacity, Long.SIZE)];
    }

    /** Takes the rows from {@code first} on. */
    void selectFrom(int first, int size) {
        count = size;
        consecutive = true;
        for (int i = 0; i < size; i++) {
            rows[i] = first + i;
        }
    }

    /** Takes the rows in the low bits of native words. */
    void selectIn(MemorySegment words, long first, int size, int rowMask) {
        count = size;
        consecutive = false;
        MemorySegment pinned = Segments.asNative(words);
        for (int i = 0; i < size; i++) {
            rows[i] = (int) pinned.getAtIndex(Segments.LONG, first + i) & rowMask;
        }
    }

    /** Reads into {@link #values} an int, with its sign extended, or a long for each row. Rows lie a stride apart. */
    void load(MemorySegment column, int width, int stride) {
        if (!consecutive || width != stride) {
            gather(column, width, stride);
        } else if (width == Long.BYTES) {
            MemorySegment.copy(column, Segments.LONG, (long) rows[0] * width, values, 0, count);
        } else {
            MemorySegment.copy(column, Segments.INT, (long) rows[0] * width, ints, 0, count);
            for (int i = 0; i < count; i++) {
                values[i] = ints[i];
            }
        }
    }

    private void gather(MemorySegment column, int width, long stride) {
        for (int i = 0; i < count; i++) {
            values[i] = read(column, width, rows[i] * stride);
        }
    }

    /** Reads an int or a long from any memory, and from native memory at the speed of a pinned segment. */
    static long read(MemorySegment segment, int width, long byteOffset) {
        if (segment.isNative()) {
            MemorySegment pinned = Segments.asNative(segment);
            return width == Long.BYTES ? pinned.get(Segments.LONG, byteOffset) : pinned.get(Segments.INT, byteOffset);
        }
        return width == Long.BYTES ? segment.get(Segments.LONG, byteOffset) : segment.get(Segments.INT, byteOffset);
    }

    /** Writes {@link #values} as ints or longs, from element {@code first} on. */
    void store(MemorySegment out, int width, long first) {
        if (width == Long.BYTES) {
            MemorySegment.copy(values, 0, out, Segments.LONG, first * width, count);
        } else {
            for (int i = 0; i < count; i++) {
                ints[i] = (int) values[i];
            }
            MemorySegment.copy(ints, 0, out, Segments.INT, first * width, count);
        }
    }

    /** Reads the rows' bits, for {@link #presence}. */
    void loadValidity(Bitmap validity) {
        if (consecutive) {
            validity.read(rows[0], count, present);
            return;
        }
        for (int i = 0; i < count; i++) {
            long before = i % Long.SIZE == 0 ? 0 : present[i >>> 6];
            present[i >>> 6] = before | (validity.get(rows[i]) ? 1L : 0) << i;
        }
    }

    /** Is 1 if the row at {@code index} has a value, and 0 if it is null. */
    long presence(int index) {
        return present[index >>> 6] >>> index & 1;
    }
}

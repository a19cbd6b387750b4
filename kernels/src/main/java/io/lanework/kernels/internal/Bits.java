package io.lanework.kernels.internal;

import java.lang.foreign.MemorySegment;

/** A bitmap in Arrow's layout, low bit first, whose bit {@code offset} belongs to row 0. */
public record Bits(MemorySegment bytes, long offset) {
    public boolean get(long row) {
        long bit = offset + row;
        return (bytes.get(Segments.BYTE, bit >>> 3) >> (bit & 7) & 1) != 0;
    }

    /** Returns the bits of {@code count} rows, from 1 to 64, and reads no byte beyond them. */
    public long word(long firstRow, int count) {
        long first = (offset + firstRow) >>> 3;
        int shift = (int) (offset + firstRow) & 7;
        int length = (shift + count + 7) >>> 3;
        long word = 0;
        if (length >= Long.BYTES) {
            word = bytes.get(Segments.LONG, first);
        } else {
            for (int i = 0; i < length; i++) {
                word |= (bytes.get(Segments.BYTE, first + i) & 0xFFL) << 8 * i;
            }
        }
        word >>>= shift;
        if (length > Long.BYTES) {
            word |= (long) bytes.get(Segments.BYTE, first + Long.BYTES) << -shift;
        }
        return word & -1L >>> -count;
    }

    /** Copies the bits of a batch into words, as {@code Compaction} takes them, and returns how many are set. */
    public int read(long firstRow, int count, long[] words) {
        int set = 0;
        for (int i = 0; i < count; i += Long.SIZE) {
            words[i >>> 6] = word(firstRow + i, Math.min(Long.SIZE, count - i));
            set += Long.bitCount(words[i >>> 6]);
        }
        return set;
    }

    /** Counts the set bits of the rows from {@code from} up to {@code to}. */
    public long count(long from, long to) {
        long set = 0;
        for (long row = from; row < to; row += Long.SIZE) {
            set += Long.bitCount(word(row, (int) Math.min(Long.SIZE, to - row)));
        }
        return set;
    }
}

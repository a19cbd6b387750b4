package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.KeyBatch;
import java.lang.foreign.MemorySegment;

/**
 * The next few bytes of a string, padded with zeros, above four bits that tell how many there were. Those put "ab"
 * before "ab\0", say whether the string goes on, and are never 0 or 15, which leaves both ends free for nulls.
 */
final class StringDigit implements KeyDigit {
    private static final int LENGTH_BITS = 4;

    /** A bound on the search for a common prefix, since the last row may prove all of it wasted. */
    private static final int LONGEST_SKIP = 256;

    private final ColumnData column;
    private final int bytes;
    private final long flip;
    private final long ofNull;

    StringDigit(SortColumn by, int bits) {
        column = by.column();
        bytes = (bits - LENGTH_BITS) / Byte.SIZE;
        long ones = (1L << (Byte.SIZE * bytes + LENGTH_BITS)) - 1;
        flip = by.descending() ? ones : 0;
        ofNull = by.nullsFirst() ? 0 : ones;
    }

    /** Reads all offsets before any bytes, so that the cache misses of many rows overlap. */
    @Override
    public void read(KeyBatch batch, int depth) {
        long[] starts = batch.values;
        long[] digits = batch.packed;
        int width = column.width();
        for (int i = 0; i < batch.count; i++) {
            starts[i] = Segments.read(column.values(), width, (long) batch.rows[i] * width);
            digits[i] = Segments.read(column.values(), width, (batch.rows[i] + 1L) * width);
        }
        Bitmap validity = depth == 0 ? column.validity() : null;
        if (validity != null) {
            batch.loadValidity(validity);
        }
        for (int i = 0; i < batch.count; i++) {
            digits[i] = validity != null && batch.presence(i) == 0
                    ? ofNull
                    : digitAt(starts[i] + depth, column.checkedLength(batch.rows[i], starts[i], digits[i]) - depth);
        }
    }

    private long digitAt(long start, int length) {
        MemorySegment data = column.data();
        int taken = Math.min(length, bytes);
        long word = 0;
        if (start + Long.BYTES <= data.byteSize()) {
            word = Segments.read(data, Long.BYTES, start) & ((1L << (Byte.SIZE * taken)) - 1);
        } else {
            for (int i = 0; i < taken; i++) {
                word |= Byte.toUnsignedLong(data.get(Segments.BYTE, start + i)) << (Byte.SIZE * i);
            }
        }
        long leading = Long.reverseBytes(word) >>> (Long.SIZE - Byte.SIZE * bytes);
        return ((leading << LENGTH_BITS) | (Math.min(length, bytes + 1) + 1)) ^ flip;
    }

    @Override
    public int step(long digit) {
        return ((digit ^ flip) & ((1 << LENGTH_BITS) - 1)) == bytes + 2 ? bytes : 0;
    }

    /** Counts, up to a bound, the bytes from {@code depth} on that a batch's rows have in common with {@code row}. */
    int commonBytes(int row, KeyBatch batch, int depth, int most) {
        long start = column.start(row) + depth;
        int common = Math.min(Math.min(most, LONGEST_SKIP), column.length(row) - depth);
        for (int i = 0; i < batch.count && common > 0; i++) {
            long other = column.start(batch.rows[i]) + depth;
            common = Math.min(common, column.length(batch.rows[i]) - depth);
            long differs =
                    MemorySegment.mismatch(column.data(), start, start + common, column.data(), other, other + common);
            common = differs < 0 ? common : (int) differs;
        }
        return common;
    }
}

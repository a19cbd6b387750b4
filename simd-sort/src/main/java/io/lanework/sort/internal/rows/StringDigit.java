package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The next few bytes of a string, padded with zeros, above four bits that tell how many there were. Those put "ab" before
 * "ab\\0" and say whether the string goes on.
 *
 * <p>A digit may skip a prefix that most rows share. The two least and the two greatest digits are kept free: the outer ones for
 * nulls, and the inner ones for the rows that lack the prefix.
 */
final class StringDigit implements KeyDigit {
    static final int SAMPLED_ROWS = 8;

    private static final int LENGTH_BITS = 4;
    private static final int LACKS_PREFIX = 1;
    private static final int EMPTY = 2;

    /** Bounds the work that a row wastes by differing near the end of a prefix. */
    private static final int LONGEST_PREFIX = 1024;

    private final ColumnData column;
    private final int bytes;
    private final long ones;
    private final long flip;
    private final long ofNull;

    StringDigit(SortColumn by, int bits) {
        column = by.column();
        bytes = (bits - LENGTH_BITS) / Byte.SIZE;
        ones = (1L << (Byte.SIZE * bytes + LENGTH_BITS)) - 1;
        flip = by.descending() ? ones : 0;
        ofNull = by.nullsFirst() ? 0 : ones;
    }

    /** Reads all offsets before any bytes, so that the cache misses of many rows overlap. */
    @Override
    public void read(KeyBatch batch, int depth, PivotString prefix) {
        batch.loadBounds(column);
        long[] starts = batch.values;
        long[] digits = batch.packed;
        boolean hasNulls = depth == 0 && column.validity() != null;
        if (depth == 0 && column.validity() != null) {
            batch.loadValidity(column.validity());
        }
        for (int i = 0; i < batch.count; i++) {
            digits[i] = hasNulls && batch.presence(i) == 0
                    ? ofNull
                    : flip ^ digitAt(starts[i] + depth, (int) (digits[i] - starts[i]) - depth, prefix);
        }
    }

    private long digitAt(long start, int length, PivotString prefix) {
        MemorySegment data = column.data();
        int skipped = prefix.length();
        long order = skipped == 0 ? 0 : prefix.compare(data, start, Math.min(length, skipped));
        if (order != 0) {
            return order < 0 ? LACKS_PREFIX : ones - LACKS_PREFIX;
        }
        int taken = Math.min(length - skipped, bytes);
        long word = PivotString.wordAt(data, start + skipped) & ((1L << (Byte.SIZE * taken)) - 1);
        long leading = Long.reverseBytes(word) >>> (Long.SIZE - Byte.SIZE * bytes);
        return (leading << LENGTH_BITS) | (EMPTY + Math.min(length - skipped, bytes + 1));
    }

    @Override
    public int step(long digit) {
        if (digit == LACKS_PREFIX || digit == ones - LACKS_PREFIX) {
            return AGAIN;
        }
        return ((digit ^ flip) & ((1 << LENGTH_BITS) - 1)) == EMPTY + bytes + 1 ? bytes : 0;
    }

    /** Finds the bytes from {@code depth} on that three quarters of a sample share, if they are at least a digit. */
    void findPrefix(KeyBatch sample, int depth, PivotString prefix) {
        int pivot = sample.rows[sample.count / 2];
        int length = column.isNull(pivot) ? 0 : Math.min(column.length(pivot) - depth, LONGEST_PREFIX);
        prefix.shortenTo(0);
        if (length < bytes) {
            return;
        }
        prefix.set(column.data(), column.start(pivot) + depth, length);
        long[] common = sample.values;
        int seen = 0;
        for (int i = 0; i < sample.count; i++) {
            int row = sample.rows[i];
            if (!column.isNull(row)) {
                common[seen++] =
                        prefix.commonBytes(column.data(), column.start(row) + depth, column.length(row) - depth);
            }
        }
        Arrays.sort(common, 0, seen);
        prefix.shortenTo(common[seen / 4] < bytes ? 0 : (int) common[seen / 4]);
    }
}

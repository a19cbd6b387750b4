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

    final ColumnData column;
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

    @Override
    public void read(SortBatch batch, int depth, PivotString prefix) {
        batch.locate(column);
        long[] digits = batch.keys.packed;
        int skipped = prefix.length();
        for (int i = 0, count = batch.keys.count; i < count; i++) {
            long order = skipped == 0 || batch.isNull(i)
                    ? 0
                    : prefix.compare(
                            batch.sourceOf(i), batch.startOf(i) + depth, Math.min(batch.length(i) - depth, skipped));
            digits[i] = order == 0
                    ? digitOf(batch, i, depth + skipped)
                    : flip ^ (order < 0 ? LACKS_PREFIX : ones - LACKS_PREFIX);
        }
    }

    /** The digit of a located string that has at least {@code depth} bytes, or is null. */
    long digitOf(SortBatch batch, int index, int depth) {
        if (batch.isNull(index)) {
            return ofNull;
        }
        int left = batch.length(index) - depth;
        long word = batch.word(index, depth) & ((1L << (Byte.SIZE * Math.min(left, bytes))) - 1);
        long leading = Long.reverseBytes(word) >>> (Long.SIZE - Byte.SIZE * bytes);
        return flip ^ ((leading << LENGTH_BITS) | (EMPTY + Math.min(left, bytes + 1)));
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
        int length =
                column.isNull(pivot) ? 0 : Math.min((int) column.stringOf(pivot).byteSize() - depth, LONGEST_PREFIX);
        prefix.shortenTo(0);
        if (length < bytes) {
            return;
        }
        prefix.set(column.stringOf(pivot).asSlice(depth, length));
        long[] common = sample.values;
        int seen = 0;
        for (int i = 0; i < sample.count; i++) {
            int row = sample.rows[i];
            if (!column.isNull(row)) {
                MemorySegment string = column.stringOf(row);
                common[seen++] = prefix.commonBytes(string, depth, (int) string.byteSize() - depth);
            }
        }
        Arrays.sort(common, 0, seen);
        prefix.shortenTo(common[seen / 4] < bytes ? 0 : (int) common[seen / 4]);
    }
}

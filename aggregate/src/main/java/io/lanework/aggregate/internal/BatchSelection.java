package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.jit.Segments;

/** The rows of one batch that take part. */
final class BatchSelection {
    private final long[] bits = new long[Segments.BATCH / Long.SIZE];

    /** Their places in the batch, unless it {@linkplain #isWhole is whole}. */
    final int[] picks = new int[Segments.BATCH];

    int first;
    int batchSize;
    int count;

    void select(InputRows rows, int firstRow, int size) {
        first = firstRow;
        batchSize = size;
        count = rows.restrictions().isEmpty() ? size : Bitmap.readAll(rows.restrictions(), firstRow, size, bits);
        if (count > 0 && count < size) {
            Bitmap.list(bits, size, picks);
        }
    }

    boolean isWhole() {
        return count == batchSize;
    }

    /** Whether reading all rows of the batch costs less than picking these. */
    boolean isDense() {
        return 2 * count >= batchSize;
    }

    /** Moves a value for each selected row to its place in the batch, and gives the other rows a filler. */
    void spread(int[] values, int filler) {
        if (isWhole()) {
            return;
        }
        for (int i = count - 1; i >= 0; i--) {
            values[picks[i]] = values[i];
        }
        for (int start = 0; start < batchSize; start += Long.SIZE) {
            for (long gaps = ~bits[start / Long.SIZE] & Bitmap.lowBits(Math.min(Long.SIZE, batchSize - start));
                    gaps != 0;
                    gaps &= gaps - 1) {
                values[start + Long.numberOfTrailingZeros(gaps)] = filler;
            }
        }
    }
}

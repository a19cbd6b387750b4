package io.lanework.aggregate.internal;

import io.lanework.aggregate.internal.function.GroupedRows;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.jit.Segments;
import java.util.List;

/**
 * The next rows that take part, at most a batch. Where most do, they are consecutive rows with gaps. Where few do, they
 * are picked from as many rows as it takes, so that a batch is full at any selectivity.
 */
final class BatchSelection {
    /** The most rows to pick from at once. */
    static final int MAX_SPAN = 64 * Segments.BATCH;

    /** A bit for each row, if they are {@linkplain #isDense dense}. */
    final long[] bits = new long[Segments.BATCH / Long.SIZE];

    private final int[] picks = new int[Segments.BATCH];

    int first;

    /** The rows from {@link #first} on that were looked at. */
    int span;

    int count;
    boolean isDense;

    /** Looks at up to {@code most} rows. */
    void select(List<Bitmap> restrictions, int firstRow, int most) {
        first = firstRow;
        span = Math.min(most, Segments.BATCH);
        count = restrictions.isEmpty() ? span : Bitmap.readAll(restrictions, first, span, bits);
        isDense = GroupedRows.isDense(count, span);
        if (isDense) {
            return;
        }
        list(0, span, 0);
        while (span < most) {
            int size = Segments.batch(span, most);
            int more = Bitmap.readAll(restrictions, first + span, size, bits);
            if (count + more > Segments.BATCH) {
                return;
            }
            list(span, more == 0 ? 0 : size, count);
            span += size;
            count += more;
        }
    }

    private void list(int start, int size, int listed) {
        for (int row = 0; row < size; row += Long.SIZE) {
            for (long word = bits[row / Long.SIZE]; word != 0; word &= word - 1) {
                picks[listed++] = start + row + Long.numberOfTrailingZeros(word);
            }
        }
    }

    boolean isWhole() {
        return isDense && count == span;
    }

    /** The distance of each row from {@link #first}, unless the selection {@link #isWhole}. */
    int[] picks() {
        if (isDense) {
            list(0, span, 0);
        }
        return picks;
    }
}

package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.select.BitmapFilter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows to sort, and the opened columns to sort them by.
 *
 * @param restriction a bit for each row that takes part, unless all do
 * @param count the rows that take part
 */
public record RowOrder(List<SortColumn> columns, @Nullable Bitmap restriction, int count) {
    public static RowOrder of(List<SortColumn> columns, @Nullable Bitmap restriction, Operation operation) {
        int rows = columns.getFirst().column().size();
        return new RowOrder(
                columns,
                restriction,
                restriction == null ? rows : new BitmapFilter(restriction, rows, operation).count());
    }

    /** The order of all rows. */
    public static RowOrder of(List<SortColumn> columns) {
        return new RowOrder(columns, null, columns.getFirst().column().size());
    }

    /** The size of each column. */
    public int rows() {
        return columns.getFirst().column().size();
    }

    /** Whether so many of the rows are enough to repay a pass over whole columns. */
    boolean areMany(int some) {
        return some > rows() / 16;
    }

    /** The same order, with ranks in place of the entries of each dictionary for which that pays if the {@code first} rows are wanted. */
    public RowOrder ranked(long first, Operation operation) {
        boolean sortsMany = areMany((int) Math.min(first, count));
        List<SortColumn> ranked = columns.stream()
                .map(by -> paysToRank(by.column(), sortsMany, operation) ? DictionaryRanks.of(by, operation) : by)
                .toList();
        return new RowOrder(ranked, restriction, count);
    }

    private boolean paysToRank(ColumnData column, boolean sortsMany, Operation operation) {
        long entries = column.entries().size();
        return column.dictionaryOrNull() != null
                && (sortsMany || 16 * entries <= count)
                && DictionaryRanks.BYTES_PER_ENTRY * Math.min(entries, 4L * rows()) <= operation.memory.available();
    }
}

package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.select.BitmapFilter;
import java.util.ArrayList;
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

    /**
     * The same order, with ranks in place of the values of those dictionaries, and of those strings with many repeats, for which that pays.
     *
     * @param wanted how many of the first rows are to be found
     */
    public RowOrder ranked(long wanted, Operation operation) {
        boolean sortsMany = areMany((int) Math.min(wanted, count));
        List<SortColumn> ranked = new ArrayList<>();
        boolean manyTie = true; // in the columns so far; if few do, the next is hardly read
        for (SortColumn by : columns) {
            ColumnData column =
                    sortsMany && manyTie ? StringCodes.encodeIfRepetitive(by.column(), operation) : by.column();
            ranked.add(paysToRank(column, sortsMany, operation) ? DictionaryRanks.of(by.on(column), operation) : by);
            manyTie &= column.dictionaryOrNull() != null || column.isNarrow();
        }
        return new RowOrder(ranked, restriction, count);
    }

    private boolean paysToRank(ColumnData column, boolean sortsMany, Operation operation) {
        long entries = column.entries().size();
        boolean isWide = column.type() == ColumnType.BINARY || column.width() > Integer.BYTES;
        return column.dictionaryOrNull() != null
                && isWide
                && (sortsMany || 16 * entries <= count)
                && DictionaryRanks.BYTES_PER_ENTRY * Math.min(entries, 4L * rows()) <= operation.memory.available();
    }
}

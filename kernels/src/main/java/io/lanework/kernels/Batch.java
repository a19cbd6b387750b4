package io.lanework.kernels;

import io.lanework.kernels.internal.column.BatchData;
import java.util.List;

/**
 * Some rows, as columns of one size: what operators take and give. A batch neither copies nor owns the memory of its columns.
 *
 * {@snippet :
 * Batch sales = Batch.of(keys, prices);
 * Batch some = Selections.take(sales, rows, arena, workspace);
 * }
 */
public interface Batch {
    /**
     * {@return a batch of {@code columns}} That of no columns has no rows.
     *
     * @throws IllegalArgumentException unless all have the same size
     */
    static Batch of(Column... columns) {
        return of(List.of(columns));
    }

    /** As {@link #of(Column...)}, for a list. */
    static Batch of(List<? extends Column> columns) {
        return BatchData.of(columns);
    }

    /** {@return the number of rows} */
    int size();

    /** {@return the columns, as a list that cannot be changed} */
    List<Column> columns();

    /** {@return the number of columns} */
    default int columnCount() {
        return columns().size();
    }

    /**
     * {@return one column}
     *
     * @param column counts from 0
     * @throws IndexOutOfBoundsException if there is no such column
     */
    default Column column(int column) {
        List<Column> columns = columns();
        if (column < 0 || column >= columns.size()) {
            throw new IndexOutOfBoundsException(
                    "there is no column " + column + ": the batch has " + columns.size() + ", which count from 0");
        }
        return columns.get(column);
    }

    /** {@return a view of {@code count} rows, whose row 0 is this batch's row {@code fromRow}} */
    default Batch slice(int fromRow, int count) {
        return BatchData.of(this).slice(fromRow, count);
    }
}

package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.List;

/**
 * Rows on their way into a table.
 *
 * @param batch has the columns of the {@link Layout}; or for states, the keys and then those of each accumulator
 * @param restrictions a row takes part if it is set in all
 * @param areStates whether each row is a group that a table has aggregated in part
 */
public record InputRows(BatchData batch, List<Bitmap> restrictions, boolean areStates) {
    List<ColumnData> columns() {
        return batch.data();
    }

    public int size() {
        return batch.size();
    }

    boolean areFlat() {
        return columns().stream().allMatch(ColumnData::isFlat);
    }
}

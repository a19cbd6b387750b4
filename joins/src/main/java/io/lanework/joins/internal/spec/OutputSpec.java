package io.lanework.joins.internal.spec;

import io.lanework.joins.JoinSide;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.ArrayList;
import java.util.List;

/**
 * What a join returns for each of its rows.
 *
 * @param rowIdsAsked whether row ids are wanted beside the columns
 */
public record OutputSpec(List<Selected> columns, boolean rowIdsAsked) {
    public static final OutputSpec ROW_IDS = new OutputSpec(List.of(), false);

    /** One output column, and the side that it comes from. */
    public record Selected(JoinSide side, ColumnData data) {}

    public boolean hasRowIds() {
        return rowIdsAsked || columns.isEmpty();
    }

    /** The output columns of one side, in their order. */
    public List<ColumnData> of(JoinSide side) {
        List<ColumnData> data = new ArrayList<>();
        for (Selected column : columns) {
            if (column.side == side) {
                data.add(column.data);
            }
        }
        return data;
    }

    /** What the join moves for those: of a dictionary, only the codes. */
    public List<ColumnData> moved(JoinSide side) {
        List<ColumnData> moved = of(side);
        moved.replaceAll(ColumnData::codesWithNulls);
        return moved;
    }

    /** The place of an output column among those of its side. */
    public int placeInSide(int column) {
        return new OutputSpec(columns.subList(0, column), false)
                .of(columns.get(column).side)
                .size();
    }

    public void checkHasRowIds() {
        if (!hasRowIds()) {
            throw new IllegalStateException(
                    "a join that selects columns returns no row ids; ask for them with withRowIds()");
        }
    }

    public int checkIndex(int column) {
        if (column < 0 || column >= columns.size()) {
            throw new IndexOutOfBoundsException("there is no output column " + column + ": the join selects "
                    + columns.size() + ", which count from 0");
        }
        return column;
    }
}

package io.lanework.joins.internal.output;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.joins.Materialization;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.select.RowLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the output columns of one side are materialized.
 *
 * @param ways that of each column, never {@code AUTO}
 * @param carried all columns, if they are packed into the payload. Other early columns are {@link PartitionedRows}.
 * @param byRow whether late columns are first laid out by row
 * @param mayBeMissing whether an output row may have no row of this side
 */
public record SidePlan(
        List<ColumnData> columns,
        List<Materialization> ways,
        @Nullable CarriedColumns carried,
        boolean byRow,
        boolean mayBeMissing) {
    /** All columns of a side are fetched by their row ids. */
    public static SidePlan late(JoinSpec spec, JoinSide side, boolean byRow) {
        List<ColumnData> columns = spec.output.moved(side);
        return new SidePlan(
                columns,
                Collections.nCopies(columns.size(), Materialization.LATE),
                null,
                byRow,
                mayBeMissing(spec.kind, side));
    }

    /** For the selected columns of a probe batch. */
    public static SidePlan inPlace(List<ColumnData> selected, boolean mayBeMissing) {
        List<ColumnData> moved = new ArrayList<>(selected);
        moved.replaceAll(ColumnData::codesWithNulls);
        return new SidePlan(
                moved, Collections.nCopies(moved.size(), Materialization.IN_PLACE), null, false, mayBeMissing);
    }

    /** Whether a kind can return rows without one of {@code side}. */
    public static boolean mayBeMissing(JoinKind kind, JoinSide side) {
        return kind == JoinKind.FULL || kind == (side == JoinSide.LEFT ? JoinKind.RIGHT : JoinKind.LEFT);
    }

    /** Whether the payload of a key is its row id. */
    public boolean keepsRowIds() {
        return !ways.contains(Materialization.EARLY);
    }

    public boolean partitionsRows() {
        return carried == null && !keepsRowIds();
    }

    /** The bits of a payload, or 0 if it is a row id. */
    public int payloadBits() {
        return carried != null ? carried.bits() : partitionsRows() ? Bitmap.bitsFor(PartitionedRows.places(this)) : 0;
    }

    /** The scratch memory of any copy of the columns. */
    public long bytes() {
        return partitionsRows() ? PartitionedRows.bytesFor(this) : byRow ? RowLayout.bytesInOrder(columns) : 0;
    }

    List<ColumnData> early() {
        return IntStream.range(0, columns.size())
                .filter(i -> ways.get(i) == Materialization.EARLY)
                .mapToObj(columns::get)
                .toList();
    }
}

package io.lanework.joins.internal.sink;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.sort.Entries;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The places of a side's rows in the order of their keys. All segments hold native ints.
 *
 * @param subset the ascending ids of the rows that have a rank; empty if all have
 * @param order the rows by rank, as indexes into the subset if there is one; empty if a row's rank is its id
 * @param ranks the inverse of the order
 */
record KeyRanks(MemorySegment subset, MemorySegment order, MemorySegment ranks) {
    static final KeyRanks BY_ROW = new KeyRanks(MemorySegment.NULL, MemorySegment.NULL, MemorySegment.NULL);

    /** Picking a row and finding it again costs about as much as sorting so many. */
    private static final int ROWS_PER_PICKED_ROW = 8;

    /** Ranks all rows of a side, or only those of the result if that is much smaller. */
    static KeyRanks of(JoinSpec spec, JoinSide side, CollectingSink result, Operation operation) {
        boolean picks = result.rows() <= spec.rows(side) / ROWS_PER_PICKED_ROW;
        MemorySegment subset = picks ? distinctRows(result, side, operation) : MemorySegment.NULL;
        List<Column> keys = spec.keys().stream()
                .filter(key -> key.nulls() != KeyCondition.Nulls.FAIL)
                .<Column>map(key -> key.columns().on(side))
                .map(column -> picks
                        ? Selections.take(
                                column, subset, (bytes, _) -> operation.memory.allocate(bytes), operation.asWorkspace())
                        : column)
                .toList();
        OrderBy columns = OrderBy.of(keys.getFirst());
        for (Column key : keys.subList(1, keys.size())) {
            columns = columns.then(key);
        }
        int count = columns.size();
        if (count == 0) {
            return BY_ROW;
        }
        MemorySegment order = operation.memory.allocate((long) count * Integer.BYTES);
        Sorts.argsort(columns, order, operation.asWorkspace());
        MemorySegment ranks = operation.memory.allocate(order.byteSize());
        operation.workers.shareBatches(count, operation.workers.countFor(count), (first, size) -> {
            for (int rank = (int) first; rank < first + size; rank++) {
                ranks.setAtIndex(Segments.INT, get(order, rank), rank);
            }
        });
        return new KeyRanks(subset, order, ranks);
    }

    private static MemorySegment distinctRows(CollectingSink result, JoinSide side, Operation operation) {
        MemorySegment rows = operation.memory.allocate(result.rows() * Integer.BYTES);
        result.visit((extent, first) ->
                rows.asSlice(first * Integer.BYTES).copyFrom(side == JoinSide.LEFT ? extent.left() : extent.right()));
        Sorts.sort(Entries.ofInts(rows), SortOrder.ASCENDING, operation.asWorkspace());
        long count = 0;
        for (int i = 0, last = -1; i < result.rows(); i++) {
            if (get(rows, i) > last) {
                last = get(rows, i);
                rows.setAtIndex(Segments.INT, count++, last);
            }
        }
        return rows.asSlice(0, count * Integer.BYTES);
    }

    /** As in {@link #rowAt}, -1 stays as it is. */
    int rankOf(int row) {
        return row < 0 || ranks.byteSize() == 0 ? row : get(ranks, subset.byteSize() == 0 ? row : indexOf(row));
    }

    int rowAt(int rank) {
        if (rank < 0 || order.byteSize() == 0) {
            return rank;
        }
        return subset.byteSize() == 0 ? get(order, rank) : get(subset, get(order, rank));
    }

    private int indexOf(int row) {
        int index = 0;
        for (int left = (int) (subset.byteSize() / Integer.BYTES); left > 1; left -= left / 2) {
            index += get(subset, index + left / 2) <= row ? left / 2 : 0;
        }
        return index;
    }

    private static int get(MemorySegment ints, int index) {
        return Segments.asNative(ints).getAtIndex(Segments.INT, index);
    }
}

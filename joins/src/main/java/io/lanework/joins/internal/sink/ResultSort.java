package io.lanework.joins.internal.sink;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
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

/** Puts collected rows in an order that the algorithm did not yield. Rows with nothing on the leading side come last. */
public final class ResultSort {
    private ResultSort() {}

    public static void sort(JoinSpec spec, RowCollector unsorted, Sink sink, Operation operation) {
        long rows = unsorted.sink.rows();
        MemorySegment left = unsorted.ids(JoinSide.LEFT, unsorted.budget::allocate);
        MemorySegment right = unsorted.ids(JoinSide.RIGHT, unsorted.budget::allocate);
        unsorted.release();
        if (spec.order == JoinOrder.LEFT_ROWS) {
            Sorts.sort(
                    Entries.ofInts(left).withIntPayloads(right),
                    SortOrder.ASCENDING.unsigned(),
                    operation.asWorkspace());
        } else {
            MemorySegment order = unsorted.budget.allocate(rows * Integer.BYTES);
            try (Operation step = operation.nested()) {
                Sorts.argsort(byKeys(spec, left, right, step), order, step.asWorkspace());
            }
            permute(left, order, operation);
            permute(right, order, operation);
            operation.memory.release(order);
        }
        sink.drain(1, 1, _ -> (_, outlet) -> {
            RowPairs pairs = new RowPairs();
            for (long first = 0; first < rows; first += pairs.size) {
                operation.checkCancelled();
                pairs.size = (int) Math.min(spec.tuning.batchSize, rows - first);
                read(left, first, pairs.left, pairs.size);
                read(right, first, pairs.right, pairs.size);
                outlet.accept(pairs);
            }
        });
        operation.memory.release(left);
        operation.memory.release(right);
    }

    /** In a full join, a missing left row has nulls for keys, and its id of -1 puts it after the real nulls. */
    private static OrderBy byKeys(JoinSpec spec, MemorySegment left, MemorySegment right, Operation step) {
        boolean rightLeads = spec.kind == JoinKind.RIGHT || OutputShape.of(spec.kind) == OutputShape.RIGHT_ROWS;
        List<Column> keys =
                rightLeads ? keysAt(spec, JoinSide.RIGHT, right, step) : keysAt(spec, JoinSide.LEFT, left, step);
        OrderBy order = OrderBy.of(keys.getFirst());
        for (Column key : keys.subList(1, keys.size())) {
            order = order.then(key);
        }
        if (spec.kind == JoinKind.FULL) {
            order = order.then(Column.ofInts(left), SortOrder.ASCENDING.unsigned());
            for (Column key : keysAt(spec, JoinSide.RIGHT, right, step)) {
                order = order.then(key);
            }
        }
        return order;
    }

    private static List<Column> keysAt(JoinSpec spec, JoinSide side, MemorySegment rows, Operation step) {
        return spec.keys().stream()
                .filter(key -> key.nulls() != KeyCondition.Nulls.FAIL)
                .map(key -> take(key.columns().on(side), rows, step))
                .toList();
    }

    private static Column take(Column column, MemorySegment rows, Operation step) {
        return Selections.take(column, rows, (bytes, _) -> step.spill().allocate(bytes), step.asWorkspace());
    }

    private static void permute(MemorySegment ids, MemorySegment order, Operation operation) {
        try (Operation step = operation.nested()) {
            if (ids.byteSize() > 0) {
                step.workers.copy(take(Column.ofInts(ids), order, step).values(), ids);
            }
        }
    }

    private static void read(MemorySegment ids, long first, int[] out, int count) {
        if (ids.byteSize() > 0) {
            MemorySegment.copy(ids, Segments.INT, first * Integer.BYTES, out, 0, count);
        }
    }
}

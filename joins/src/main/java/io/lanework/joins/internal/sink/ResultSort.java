package io.lanework.joins.internal.sink;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.sort.Entries;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;

/**
 * Puts collected rows in an order that the algorithm did not yield. Each row becomes one long: in the high half the rank
 * of its row on the leading side, and in the low half its other column. Rows with nothing on the leading side come last.
 */
public final class ResultSort {
    private static final int NO_RANK = Integer.MAX_VALUE;

    private final JoinSpec spec;
    private final OutputShape shape;
    private final JoinSide leading;
    private final Workspace workspace;
    private final Operation operation;

    public ResultSort(JoinSpec spec, Operation operation) {
        this.spec = spec;
        workspace = operation.asWorkspace();
        this.operation = operation;
        shape = OutputShape.of(spec.kind());
        leading = spec.kind() == JoinKind.RIGHT && spec.order() == JoinOrder.KEYS ? JoinSide.RIGHT : shape.keptSide();
    }

    public void sort(CollectingSink unsorted, ResultBudget budget, Sink sink) {
        boolean byKeys = spec.order() == JoinOrder.KEYS;
        KeyRanks high = byKeys ? KeyRanks.of(spec, leading, unsorted, operation) : KeyRanks.BY_ROW;
        KeyRanks low = byKeys && spec.kind() == JoinKind.FULL
                ? KeyRanks.of(spec, leading.other(), unsorted, operation)
                : KeyRanks.BY_ROW;
        MemorySegment words = budget.allocate(unsorted.rows() * Long.BYTES);
        unsorted.consume((extent, first) -> pack(extent, high, low, words.asSlice(first * Long.BYTES)));
        Sorts.sort(Entries.ofLongs(words), SortOrder.ASCENDING, workspace);
        sink.drain(1, 1, (_, outlet) -> task -> {
            RowPairs pairs = new RowPairs(shape);
            for (long first = 0; first < unsorted.rows(); first += pairs.size) {
                operation.checkCancelled();
                pairs.size = (int) Math.min(spec.tuning().batchSize, unsorted.rows() - first);
                unpack(words, first, high, low, pairs);
                outlet.accept(pairs);
            }
        });
        operation.memory.release(words);
    }

    private void pack(CollectingSink.Extent extent, KeyRanks high, KeyRanks low, MemorySegment words) {
        MemorySegment leaders = leading == JoinSide.LEFT ? extent.left() : extent.right();
        MemorySegment others = leading == JoinSide.LEFT ? extent.right() : extent.left();
        for (int i = 0; i < extent.count(); i++) {
            int rank = high.rankOf(leaders.getAtIndex(Segments.INT, i)) & NO_RANK;
            int other = others.byteSize() == 0 ? -1 : low.rankOf(others.getAtIndex(Segments.INT, i));
            words.setAtIndex(Segments.LONG, i, ((long) rank << Integer.SIZE) | Integer.toUnsignedLong(other));
        }
    }

    private void unpack(MemorySegment words, long first, KeyRanks high, KeyRanks low, RowPairs pairs) {
        int[] leaders = pairs.on(leading);
        int[] others = pairs.on(leading.other());
        for (int i = 0; i < pairs.size; i++) {
            long word = words.getAtIndex(Segments.LONG, first + i);
            int rank = (int) (word >>> Integer.SIZE);
            leaders[i] = rank == NO_RANK ? -1 : high.rowAt(rank);
            others[i] = low.rowAt((int) word);
        }
    }
}

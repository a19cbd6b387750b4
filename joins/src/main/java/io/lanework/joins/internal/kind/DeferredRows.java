package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.kernels.internal.work.Operation;

/** The rows of a side that are emitted once all its marks are known. */
public record DeferredRows(MatchFlags flags, Emitted wanted) {
    private static final int TASKS_PER_WORKER = 4;

    /** Which rows those are. */
    public enum Emitted {
        MATCHED,
        UNMATCHED,

        /** Each with its mark. */
        ALL
    }

    /** Emits the rows in ascending order. */
    public void emit(OutputShape shape, int batchSize, Sink sink, Operation operation) {
        int workers = operation.workersFor(flags.rows());
        int tasks = workers == 1 ? 1 : TASKS_PER_WORKER * workers;
        sink.drain(workers, tasks, outlet -> {
            RowPairs pairs = new RowPairs(shape);
            return task -> {
                long end = Operation.chunkStart(flags.rows(), tasks, task + 1);
                for (long row = Operation.chunkStart(flags.rows(), tasks, task); row < end; row += batchSize) {
                    operation.checkCancelled();
                    select((int) row, (int) Math.min(batchSize, end - row), pairs);
                    outlet.accept(pairs);
                }
            };
        });
    }

    /** Writes the wanted ones among a batch of rows. The other column of {@code pairs} must hold -1. */
    public void select(int first, int count, RowPairs pairs) {
        int[] rows = pairs.on(flags.side());
        if (wanted == Emitted.ALL) {
            for (int i = 0; i < count; i++) {
                rows[i] = first + i;
                pairs.right[i] = flags.get(first + i);
            }
            pairs.size = count;
            return;
        }
        int flip = wanted == Emitted.UNMATCHED ? 1 : 0;
        int size = 0;
        for (int i = 0; i < count; i++) {
            rows[size] = first + i;
            size += flags.get(first + i) & 1 ^ flip; // every settled state is odd
        }
        pairs.size = size;
    }
}

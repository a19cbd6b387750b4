package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.Marks;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.flow.Shape;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.kernels.internal.work.Operation;

/** The rows of a side that are emitted once all its marks are known. */
public record Leftover(Marks marks, Wanted wanted) {
    private static final int TASKS_A_WORKER = 4;

    /** Which rows those are. */
    public enum Wanted {
        PARTNERED,
        ALONE,

        /** Each with its mark. */
        ALL
    }

    /** Emits the rows in ascending order. */
    public void emit(Shape shape, int batchSize, Sink sink, Operation operation) {
        int workers = operation.workersFor(marks.rows());
        int tasks = workers == 1 ? 1 : TASKS_A_WORKER * workers;
        sink.drain(workers, tasks, outlet -> {
            Pairs pairs = new Pairs(shape);
            return task -> {
                long end = Operation.cut(marks.rows(), tasks, task + 1);
                for (long row = Operation.cut(marks.rows(), tasks, task); row < end; row += batchSize) {
                    operation.checkCancelled();
                    select((int) row, (int) Math.min(batchSize, end - row), pairs);
                    outlet.accept(pairs);
                }
            };
        });
    }

    /** Writes the wanted ones among a batch of rows. The other column of {@code pairs} must hold -1. */
    public void select(int first, int count, Pairs pairs) {
        int[] rows = pairs.on(marks.side());
        if (wanted == Wanted.ALL) {
            for (int i = 0; i < count; i++) {
                rows[i] = first + i;
                pairs.right[i] = marks.get(first + i);
            }
            pairs.size = count;
            return;
        }
        int flip = wanted == Wanted.ALONE ? 1 : 0;
        int size = 0;
        for (int i = 0; i < count; i++) {
            rows[size] = first + i;
            size += marks.get(first + i) & 1 ^ flip; // every settled state is odd
        }
        pairs.size = size;
    }
}

package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.Marks;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.flow.Shape;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.kernels.internal.work.Operation;

/** Which rows of a side are emitted once all its marks are known. */
enum Wanted {
    PARTNERED,
    ALONE,
    /** Each with its mark. */
    ALL;

    private static final int TASKS_A_WORKER = 4;

    /** Emits the rows in ascending order. */
    void emit(Marks marks, Shape shape, int batchSize, Sink sink, Operation operation) {
        int workers = operation.workersFor(marks.rows());
        int tasks = workers == 1 ? 1 : TASKS_A_WORKER * workers;
        sink.drain(workers, tasks, outlet -> {
            Pairs pairs = new Pairs(shape);
            return task -> {
                long end = Operation.cut(marks.rows(), tasks, task + 1);
                for (long row = Operation.cut(marks.rows(), tasks, task); row < end; row += batchSize) {
                    operation.checkCancelled();
                    select(marks, (int) row, (int) Math.min(batchSize, end - row), pairs);
                    outlet.accept(pairs);
                }
            };
        });
    }

    private void select(Marks marks, int first, int count, Pairs pairs) {
        int[] rows = pairs.on(marks.side());
        if (this == ALL) {
            for (int i = 0; i < count; i++) {
                rows[i] = first + i;
                pairs.right[i] = marks.get(first + i);
            }
            pairs.size = count;
            return;
        }
        int flip = this == ALONE ? 1 : 0;
        int size = 0;
        for (int i = 0; i < count; i++) {
            rows[size] = first + i;
            size += marks.get(first + i) & 1 ^ flip; // every settled state is odd
        }
        pairs.size = size;
    }
}

package io.lanework.aggregate;

import io.lanework.aggregate.internal.Aggregator;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.Arguments;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Lease;
import io.lanework.kernels.internal.work.Callbacks;
import io.lanework.kernels.internal.work.Operation;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** From 1 to 1,024 groups. Once the call that receives it has returned, its columns throw {@link IllegalStateException}. */
public final class GroupBatch {
    private final List<ColumnData> columns;
    private final int first;
    private final int size;
    private final int worker;
    private final Lease lease = new Lease(Lease.BATCH_IS_OVER);

    private GroupBatch(List<ColumnData> columns, int first, int size, int worker) {
        this.columns = columns;
        this.first = first;
        this.size = size;
        this.worker = worker;
    }

    static void deliver(List<Aggregator> aggregators, Consumer<? super GroupBatch> consumer, Operation operation) {
        AtomicInteger workers = new AtomicInteger();
        Aggregator.finish(aggregators, operation, () -> {
            int worker = workers.getAndIncrement();
            return (table, step) -> {
                List<ColumnData> columns = table.results(step);
                operation.commit();
                step.workers.forEachBatch(0, table.size(), (first, count) -> {
                    GroupBatch batch = new GroupBatch(columns, (int) first, count, worker);
                    try {
                        Callbacks.call(consumer, batch);
                    } finally {
                        batch.lease.end();
                    }
                });
            };
        });
    }

    /** {@return the number of groups} */
    public int size() {
        return size;
    }

    /**
     * {@return an output column, with {@link #size} rows}
     *
     * @param column counts the keys and then the aggregates from 0
     */
    public Column column(int column) {
        lease.check();
        return columns.get((int) Arguments.inRange("column", column, 0, columns.size() - 1))
                .slice(first, size)
                .lentFor(lease);
    }

    /** {@return the worker that this batch belongs to, below the workspace's threads} No two calls that overlap in time have the same. */
    public int worker() {
        return worker;
    }

    @Override
    public String toString() {
        return "batch of " + size + " groups";
    }
}

package io.lanework.aggregate;

import io.lanework.aggregate.internal.Groups;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Lease;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Callbacks;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * From 1 to 1,024 groups, whose columns are the keys and then the aggregates. Once the call that receives it has returned, the batch and its
 * columns throw {@link IllegalStateException}.
 */
public final class GroupBatch implements Batch {
    private final Lease lease = new Lease(Lease.BATCH_IS_OVER);
    private final BatchData groups;
    private final int worker;

    private GroupBatch(BatchData groups, int worker) {
        this.groups = groups.map(groups.size(), column -> column.lentFor(lease));
        this.worker = worker;
    }

    static void deliver(Groups source, Consumer<? super GroupBatch> consumer, Operation operation) {
        AtomicInteger workers = new AtomicInteger();
        source.finish(operation, () -> {
            int worker = workers.getAndIncrement();
            return (table, step) -> {
                BatchData groups = table.results(step);
                step.workers.forEachBatch(0, table.size(), (first, count) -> {
                    GroupBatch batch = new GroupBatch(groups.slice((int) first, count), worker);
                    try {
                        Callbacks.call(consumer, batch);
                    } finally {
                        batch.lease.end();
                    }
                });
            };
        });
    }

    @Override
    public int size() {
        return groups.size();
    }

    @Override
    public List<Column> columns() {
        lease.check();
        return groups.columns();
    }

    /** {@return the worker that this batch belongs to, below the workspace's threads} No two calls that overlap in time have the same. */
    public int worker() {
        return worker;
    }

    @Override
    public String toString() {
        return "batch of " + size() + " groups";
    }
}

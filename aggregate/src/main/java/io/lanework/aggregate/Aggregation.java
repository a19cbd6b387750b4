package io.lanework.aggregate;

import io.lanework.aggregate.internal.Aggregator;
import io.lanework.aggregate.internal.Budget;
import io.lanework.aggregate.internal.CollectedGroups;
import io.lanework.aggregate.internal.InputRows;
import io.lanework.aggregate.internal.Layout;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.CallGuard;
import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link GroupBy} that takes its rows in batches, from several workers at once. Each has a state of its own, and finishing merges those.
 *
 * {@snippet :
 * Column longs = Column.empty(ColumnType.LONG);
 * try (Aggregation totals = GroupBy.on(longs).sum(longs).using(workspace).open()) {
 *     join.using(workspace).forEachBatch(rows -> totals.add(rows.worker(), rows));
 *     GroupResult groups = totals.finish();
 * }
 * }
 *
 * <p>Its memory counts against the workspace's limit until it is finished or closed. A batch that is refused for its arguments changes
 * nothing. After any other failure, as after finishing, it throws {@link IllegalStateException} and can only be closed.
 */
public final class Aggregation implements AutoCloseable {
    private final Layout layout;
    private final Workspace workspace;
    private final Budget budget;
    private final List<Worker> workers = new ArrayList<>();
    private final CallGuard guard =
            new CallGuard("the aggregation", "finish it once all batches have been added", this::free);
    private volatile @Nullable String endedBecause;

    /** Several callers take turns at one if memory is short. */
    private static final class Worker {
        final Operation operation;

        @Nullable
        Aggregator aggregator;

        Worker(Operation operation) {
            this.operation = operation;
        }
    }

    Aggregation(Layout layout, Workspace workspace) {
        this.layout = layout;
        this.workspace = workspace;
        Operation first = Operation.beginLasting(workspace);
        // The other half is for whatever makes the batches.
        budget = Budget.of(layout, workspace.threads(), first.memory.available() / 2, first);
        workers.add(new Worker(first));
        while (workers.size() < budget.workers()) {
            workers.add(new Worker(Operation.beginLasting(workspace)));
        }
    }

    /**
     * Adds a batch of any size, and keeps nothing of its memory. Calls for different workers may overlap.
     *
     * @param worker from 0 up to the workspace's threads, such as that of a join's batch
     * @param batch a column for each key, and then one for each aggregate that takes a column, as they were named
     */
    public void add(int worker, Batch batch) {
        add(worker, layout.open(batch, null));
    }

    /** As {@link #add(int, Batch)}, for a batch of these columns. */
    public void add(int worker, Column... columns) {
        add(worker, Batch.of(columns));
    }

    /** As {@link #add(int, Batch)}, for only the rows for which a boolean column is true. */
    public void addWhere(int worker, Column condition, Batch batch) {
        add(worker, layout.open(batch, Objects.requireNonNull(condition, "condition")));
    }

    /** As {@link #addWhere(int, Column, Batch)}, for a batch of these columns. */
    public void addWhere(int worker, Column condition, Column... columns) {
        addWhere(worker, condition, Batch.of(columns));
    }

    private void add(int index, InputRows rows) {
        Worker worker =
                workers.get((int) Arguments.inRange("worker", index, 0, workspace.threads() - 1) % workers.size());
        if (Thread.holdsLock(worker)) {
            throw new ConcurrentModificationException(
                    "the worker is adding a batch; do not add another from its callbacks");
        }
        try (var _ = guard.shared()) {
            synchronized (worker) {
                checkUsable();
                worker.operation.resume();
                try {
                    aggregator(worker).add(rows, 0, rows.size());
                } catch (RuntimeException | Error e) {
                    endedBecause = "an earlier batch has failed";
                    throw e;
                }
            }
        }
    }

    private Aggregator aggregator(Worker worker) {
        if (worker.aggregator == null) {
            worker.aggregator = new Aggregator(layout, budget, worker.operation.nestedSerial());
        }
        return worker.aggregator;
    }

    /** {@return the groups, which the caller must close} This merges on the workspace's threads, as {@link GroupBy#run} does. */
    public GroupResult finish() {
        return merge((aggregators, operation) -> new GroupResult(CollectedGroups.of(aggregators, operation)));
    }

    /** Finishes, and hands the groups to {@code consumer} as {@link GroupBy#forEachBatch} does. */
    public void finish(Consumer<? super GroupBatch> consumer) {
        Objects.requireNonNull(consumer, "consumer");
        var _ = merge((aggregators, operation) -> {
            GroupBatch.deliver(aggregators, consumer, operation);
            return this;
        });
    }

    private <T> T merge(BiFunction<List<Aggregator>, Operation, T> output) {
        try (var _ = guard.exclusive();
                Operation operation = Operation.begin(workspace)) {
            checkUsable();
            endedBecause = "it is finished";
            try {
                aggregator(workers.getFirst());
                workers.forEach(worker -> worker.operation.resume());
                return output.apply(aggregators(), operation);
            } finally {
                free();
            }
        }
    }

    private List<Aggregator> aggregators() {
        return workers.stream()
                .map(worker -> worker.aggregator)
                .filter(Objects::nonNull)
                .toList();
    }

    private void free() {
        aggregators().forEach(Aggregator::close);
    }

    private void checkUsable() {
        String reason = endedBecause;
        if (reason != null) {
            throw new IllegalStateException("the aggregation cannot be used, since " + reason + "; open a new one");
        }
    }

    /** Gives back the memory. A result stays. */
    @Override
    public void close() {
        guard.close();
    }

    @Override
    public String toString() {
        return "Aggregation[" + layout.spec() + "]";
    }
}

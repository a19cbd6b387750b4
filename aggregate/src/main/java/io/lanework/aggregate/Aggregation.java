package io.lanework.aggregate;

import io.lanework.aggregate.internal.Aggregators;
import io.lanework.aggregate.internal.InputRows;
import io.lanework.aggregate.internal.Layout;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.CallGuard;
import io.lanework.kernels.internal.exec.Operation;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@link GroupBy} that takes its rows in batches, from several workers at once. Each has a state of its own, and finishing merges those.
 *
 * {@snippet :
 * Column longs = Column.empty(ColumnType.LONG);
 * try (Aggregation totals = GroupBy.on(longs).sum(longs).using(workspace).open()) {
 *     join.using(workspace).forEachBatch(totals::add);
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
    private final Aggregators aggregators;
    private final CallGuard guard;
    private volatile @Nullable String endedBecause;
    private volatile @Nullable Throwable failure;

    Aggregation(Layout layout, Workspace workspace) {
        this.layout = layout;
        this.workspace = workspace;
        // The other half of the memory is for whatever makes the batches.
        aggregators = new Aggregators(
                layout,
                workspace.threads(),
                0.5,
                () -> Operation.beginLasting(workspace).nestedSerial());
        guard = new CallGuard("the aggregation", "finish it once all batches have been added", aggregators::close);
    }

    /**
     * Adds a batch of any size, and keeps nothing of its memory. Any thread may call this, and as many work at once as the workspace has threads.
     *
     * @param batch a column for each key, and then those of each aggregate and of its filters, as they were named
     */
    public void add(Batch batch) {
        add(aggregators.idlest(), batch);
    }

    /**
     * As {@link #add(Batch)}, for a caller that numbers its threads. Each state then stays in the cache of one core.
     *
     * @param worker from 0 up to the workspace's threads, such as that of a join's batch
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

    private void add(int worker, InputRows rows) {
        Arguments.inRange("worker", worker, 0, workspace.threads() - 1);
        try (var _ = guard.shared()) {
            checkUsable();
            try {
                aggregators.add(worker, rows, 0, rows.size());
            } catch (RuntimeException | Error e) {
                failure = e;
                endedBecause = "an earlier batch has failed";
                throw e;
            }
        }
    }

    /** {@return the groups, which the caller must close} This merges on the workspace's threads, as {@link GroupBy#run} does. */
    public GroupResult finish() {
        return guard.make(() -> merge(operation -> new GroupResult(aggregators, operation)), GroupResult::close);
    }

    /** Finishes, and hands the groups to {@code consumer} as {@link GroupBy#forEachBatch} does. */
    public void finish(Consumer<? super GroupBatch> consumer) {
        Objects.requireNonNull(consumer, "consumer");
        try (var _ = guard.exclusive()) {
            var _ = merge(operation -> {
                GroupBatch.deliver(aggregators, consumer, operation);
                return this;
            });
        }
    }

    private <T> T merge(Function<Operation, T> output) {
        try (Operation operation = Operation.begin(workspace)) {
            checkUsable();
            endedBecause = "it is finished";
            try (aggregators) {
                return output.apply(operation);
            }
        }
    }

    private void checkUsable() {
        String reason = endedBecause;
        if (reason != null) {
            throw new IllegalStateException(
                    "the aggregation cannot be used, since " + reason + "; open a new one", failure);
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

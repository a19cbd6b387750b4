package io.lanework.sort;

import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.CallGuard;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.sort.internal.table.SortBuffer;
import io.lanework.sort.internal.table.SortSpec;
import io.lanework.sort.internal.table.SortedRows;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A {@link TableSort} that takes its rows in batches. Rows that tie keep the order in which they were added, and all output is flat.
 *
 * {@snippet :
 * Column longs = Column.empty(ColumnType.LONG);
 * try (Sorter sorter = TableSort.by(OrderBy.of(longs)).selectKeys().select(longs).using(workspace).open()) {
 *     batches.forEach(sorter::add);
 *     sorter.finish(rows -> print(rows));
 * }
 * }
 *
 * <p>Its memory counts against the workspace's limit until it is finished or closed, and the workspace may move it to a file between two
 * calls. A batch that is refused for its arguments changes nothing. After any other failure, as after finishing, it throws {@link
 * IllegalStateException} and can only be closed.
 */
public final class Sorter implements AutoCloseable {
    private final SortSpec spec;
    private final List<ColumnType> types;
    private final Operation operation;
    private final CallGuard guard;

    /** By the numbers of their workers. Calls that add lock it. */
    private final Map<Integer, SortBuffer> buffers = new TreeMap<>();

    /** Locked in place of a buffer, where the limit has no room for all workers at once. */
    private final Object turn = new Object();

    private volatile int sharers = 1;
    private volatile @Nullable String endedBecause;
    private volatile @Nullable Throwable failure;

    Sorter(SortSpec spec, List<ColumnType> types, Workspace workspace) {
        this.spec = spec;
        this.types = types;
        operation = Operation.beginLasting(workspace);
        guard = new CallGuard("the sorter", "finish it once all batches have been added", this::release);
    }

    /**
     * Adds a batch of any size, and keeps nothing of its memory. Any thread may call this, and calls that overlap take turns.
     *
     * @param batch a column for each key, and then one for each selected column, as they were named
     */
    public void add(Batch batch) {
        add(0, batch);
    }

    /**
     * As {@link #add(Batch)}, for a caller that numbers its threads. Calls with different numbers work at once, unless the limit has less than 1 MiB for each thread. Of rows that tie, those of a lower number come first.
     *
     * @param worker from 0 up to the workspace's threads, such as that of a join's batch
     */
    public void add(int worker, Batch batch) {
        add(worker, open(batch), List.of());
    }

    /** As {@link #add(Batch)}, for a batch of these columns. */
    public void add(Column... columns) {
        add(Batch.of(columns));
    }

    /** As {@link #add(int, Batch)}, for only the rows for which a boolean column is true. */
    public void addWhere(int worker, Column condition, Batch batch) {
        BatchData rows = open(batch);
        ColumnData truth = ColumnData.condition("condition", condition, rows.size());
        try (Operation step = Operation.begin(Workspace.temporary())) {
            add(worker, rows, ColumnData.open("condition", truth, step).trueRows());
        }
    }

    private BatchData open(Batch batch) {
        return BatchData.open(batch).checkTypes(types, "pass the keys, and then the selected columns");
    }

    private void add(int worker, BatchData rows, List<Bitmap> conditions) {
        Arguments.inRange("worker", worker, 0, operation.workers.threads() - 1);
        try (var _ = guard.shared()) {
            if (worker > 0 && sharers == 1) {
                sharers = operation.workers.threads();
            }
            SortBuffer buffer = bufferOf(worker);
            synchronized (operation.workers.affordable() < operation.workers.threads() ? turn : buffer) {
                checkUsable();
                try {
                    buffer.add(rows, conditions);
                } catch (RuntimeException | Error e) {
                    failure = e;
                    endedBecause = "an earlier batch has failed";
                    throw e;
                }
            }
        }
    }

    private SortBuffer bufferOf(int worker) {
        synchronized (buffers) {
            checkUsable();
            return buffers.computeIfAbsent(worker, _ -> new SortBuffer(spec, types, () -> sharers, operation));
        }
    }

    /** {@return the sorted rows, which the caller must close} This works on the workspace's threads, as {@link TableSort#run} does. */
    public SortResult finish() {
        return guard.make(
                () -> sort(rows -> new SortResult(rows, UnaryOperator.identity(), operation)), SortResult::close);
    }

    /** Finishes, and hands the rows to {@code consumer} as {@link TableSort#forEachBatch} does. */
    public void finish(Consumer<? super Batch> consumer) {
        Objects.requireNonNull(consumer, "consumer");
        try (var _ = guard.exclusive()) {
            var _ = sort(rows -> {
                TableSort.deliver(rows, UnaryOperator.identity(), consumer, operation);
                return this;
            });
        }
    }

    private <T> T sort(Function<SortedRows, T> output) {
        bufferOf(0);
        endedBecause = "it is finished";
        try (SortedRows rows = SortBuffer.sort(List.copyOf(buffers.values()), operation)) {
            return output.apply(rows);
        } finally {
            release();
        }
    }

    private void release() {
        buffers.values().forEach(SortBuffer::close);
        operation.close();
    }

    /** Also makes this thread the caller of the operation. */
    private void checkUsable() {
        String reason = endedBecause;
        if (reason != null) {
            throw new IllegalStateException("the sorter cannot be used, since " + reason + "; open a new one", failure);
        }
        operation.resume();
    }

    /** Gives back the memory and the files. A result stays. */
    @Override
    public void close() {
        guard.close();
    }

    @Override
    public String toString() {
        return "Sorter" + types;
    }
}

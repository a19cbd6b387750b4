package io.lanework.joins.internal.table;

import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.MemoryMeter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The build batches of a {@code JoinTable} so far: in memory, or in files once that has run short and spilling is allowed. */
public final class BuildBatches implements AutoCloseable {
    /** A table in memory leaves this fraction of the limit free, for its probes. */
    private static final int SPARE = 8;

    /** So many rows show how long the strings are. */
    private static final int ROWS_TO_JUDGE_BY = 256;

    private final JoinSpec shape;
    private final JoinSide side;
    private final Workspace workspace;
    private final Operation operation;
    private final Operation storeMemory;
    private final SideColumns store;
    private @Nullable SpilledSide files;
    private boolean spilled;
    private int expectedRows;

    public BuildBatches(JoinSpec shape, JoinSide side, Workspace workspace) {
        this.shape = shape;
        this.side = side;
        this.workspace = workspace;
        operation = Operation.beginLasting(workspace);
        storeMemory = operation.nested();
        store = new SideColumns(shape, side, storeMemory);
    }

    public void allowSpilling() {
        if (!operation.spill().isAllowed()) {
            throw new IllegalStateException(
                    "the table cannot spill, since its workspace has no spillDirectory or its tuning has spill(OFF)");
        }
        if (shape.output().hasRowIds()
                || shape.conditions().size() > shape.columns().size()) {
            throw new IllegalStateException(
                    "the table cannot spill, since its probe rows would lose their ids; select columns, and use neither withRowIds nor a predicate of your own");
        }
        files = files != null ? files : new SpilledSide(shape, side, operation);
    }

    /** Returns the row id of the batch's first row. */
    public int add(BatchData batch) {
        operation.resume();
        int first = spilled ? Objects.requireNonNull(files).rows() : store.rows();
        if (!spilled && isShortOfMemory()) {
            spill();
        }
        if (!spilled) {
            try {
                if (expectedRows > 0 && store.rows() >= ROWS_TO_JUDGE_BY) {
                    store.expect(expectedRows, operation);
                    expectedRows = 0;
                }
                store.add(batch);
                return first;
            } catch (MemoryLimitException e) {
                spillOrThrow(e);
            }
        }
        Objects.requireNonNull(files).add(batch);
        return first;
    }

    public BuiltTable build() {
        operation.resume();
        if (!spilled) {
            Operation index = operation.nested();
            try {
                StoredTable table = new StoredTable(shape, side, store, workspace, index);
                if (!isShortOfMemory()) {
                    return table;
                }
                table.close();
                spill();
            } catch (MemoryLimitException e) {
                index.close();
                spillOrThrow(e);
            } catch (RuntimeException | Error e) {
                index.close();
                throw e;
            }
        }
        return new SpilledTable(shape, side, Objects.requireNonNull(files).map(), workspace, operation);
    }

    private boolean isShortOfMemory() {
        return files != null
                && (operation.memory.available() < operation.memory.limit() / SPARE
                        || shape.tuning().spill == JoinTuning.Switch.ON);
    }

    private void spillOrThrow(MemoryLimitException shortage) {
        if (files == null) {
            throw shortage;
        }
        spill();
    }

    public void expect(int rows) {
        expectedRows = rows;
    }

    public void spillNow() {
        allowSpilling();
        operation.resume();
        if (!spilled) {
            spill();
        }
    }

    private void spill() {
        spilled = true;
        Objects.requireNonNull(files).addAsTheyLie(store);
        storeMemory.close();
    }

    public MemoryMeter meter() {
        return operation.memory.meter();
    }

    @Override
    public void close() {
        if (files != null) {
            files.close();
        }
        storeMemory.close();
        operation.close();
    }
}

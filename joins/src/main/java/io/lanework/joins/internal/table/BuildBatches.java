package io.lanework.joins.internal.table;

import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.MemoryMeter;
import io.lanework.radix.internal.rows.RowBuffer;
import io.lanework.radix.internal.rows.RowStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The build batches of a {@code JoinTable} so far. They lie in one buffer, which the workspace may move to a file between two calls if spilling is
 * allowed. From then on, those rows and all later ones are partitioned into files.
 */
public final class BuildBatches implements AutoCloseable {
    /** A table in memory leaves this fraction of the limit free, for its probes. */
    private static final int SPARE = 8;

    /** So many rows show how long the strings are. */
    private static final int ROWS_TO_JUDGE_BY = 256;

    private final JoinSpec shape;
    private final JoinSide side;
    private final List<ColumnType> types;
    private final Workspace workspace;
    private final Operation operation;
    private final RowStore store;
    private final RowBuffer buffer;
    private @Nullable SpilledSide files;
    private boolean maySpill;
    private int expectedRows;

    public BuildBatches(JoinSpec shape, JoinSide side, Workspace workspace) {
        this.shape = shape;
        this.side = side;
        this.workspace = workspace;
        types = shape.batchTypes(side);
        operation = Operation.beginLasting(workspace);
        store = new RowStore(operation);
        buffer = store.newBuffer(types);
    }

    public void allowSpilling() {
        if (!operation.spill().isAllowed()) {
            throw new IllegalStateException(
                    "the table cannot spill, since its workspace has no spillDirectory or its tuning has spill(OFF)");
        }
        if (shape.output.hasRowIds()
                || shape.conditions.size() > shape.columns().size()) {
            throw new IllegalStateException(
                    "the table cannot spill, since its probe rows would lose their ids; select columns, and use neither withRowIds nor a predicate of your own");
        }
        maySpill = true;
        store.offered();
    }

    /** Returns the row id of the batch's first row. */
    public int add(BatchData given) {
        operation.resume();
        BatchData batch = BatchData.open(given).checkTypes(types, TableProbe.BATCH_COLUMNS);
        try (var _ = store.pin()) {
            if (staysInMemory()) {
                int first = buffer.size();
                makeRoomForExpectedRows();
                buffer.append(batch);
                return first;
            }
        } catch (MemoryLimitException e) {
            throwUnlessSpilling(e);
        }
        return spill().add(batch);
    }

    private void makeRoomForExpectedRows() {
        if (expectedRows > buffer.size() && buffer.size() >= ROWS_TO_JUDGE_BY) {
            if ((double) buffer.view().usedBytes() / buffer.size() * expectedRows
                    <= operation.memory.available() / 2.0) {
                buffer.expect(expectedRows);
            }
            expectedRows = 0;
        }
    }

    public BuiltTable build() {
        operation.resume();
        RowStore.Pin forGood = store.pin();
        Operation index = operation.nested();
        StoredTable table = null;
        try {
            table = staysInMemory() ? new StoredTable(shape, side, buffer, workspace, index) : null;
            if (table != null && !staysInMemory()) {
                table.close();
                table = null;
            }
        } catch (MemoryLimitException e) {
            throwUnlessSpilling(e);
        } finally {
            if (table == null) {
                index.close();
                forGood.close();
            }
        }
        return table != null ? table : new SpilledTable(shape, spill(), workspace, operation);
    }

    private boolean staysInMemory() {
        return !maySpill
                || !(store.isSpilled()
                        || operation.memory.available() < operation.memory.limit() / SPARE
                        || shape.tuning.spill == JoinTuning.Switch.ON);
    }

    private void throwUnlessSpilling(MemoryLimitException shortage) {
        if (!maySpill) {
            throw shortage;
        }
    }

    public void expect(int rows) {
        expectedRows = rows;
    }

    public void spillNow() {
        allowSpilling();
        operation.resume();
        store.spill(operation::checkCancelled);
    }

    /** The buffer first goes to a file as it lies, which takes no memory, and is partitioned from there. */
    private SpilledSide spill() {
        if (files == null) {
            store.spill(operation::checkCancelled);
            files = new SpilledSide(shape, side, operation);
            files.addAll(store);
        }
        return files;
    }

    public MemoryMeter meter() {
        return operation.memory.meter();
    }

    @Override
    public void close() {
        if (files != null) {
            files.close();
        }
        store.close();
        operation.close();
    }
}

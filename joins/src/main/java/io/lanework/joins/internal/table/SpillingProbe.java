package io.lanework.joins.internal.table;

import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.output.Materializer;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.WorkspaceState;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.radix.internal.rows.RowBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The probe of a {@link SpilledTable}. It builds a table in memory of one partition at a time, and runs a {@link BatchProbe} over that. */
final class SpillingProbe implements TableProbe {
    /** The most that an index adds to a build row. */
    private static final int INDEX_BYTES_PER_ROW = 48;

    /** Larger blocks than this fraction of the free memory go to files, so a partition is split until it is not much larger. */
    private static final int PARTITIONS_IN_MEMORY = 4;

    private final SpilledTable table;

    /** For what cannot be split, such as one hot key. */
    private final Workspace workspace;

    private final Deque<BatchData> probeRows = new ArrayDeque<>();
    private @Nullable Operation memory;
    private @Nullable StoredTable partition;
    private @Nullable TableProbe probe;
    private boolean isReading;
    private boolean hasDeferredRows;

    SpillingProbe(SpilledTable table) {
        this.table = table;
        workspace = ((WorkspaceState) table.workspace).overflowingToFiles();
    }

    @Override
    public void start(BatchData batch, boolean inPlace) {
        abandon();
        table.add(batch);
    }

    @Override
    public void startDeferredRows() {
        table.endProbing();
        isReading = true;
    }

    @Override
    public @Nullable RowPairs next() {
        while (isReading) {
            RowPairs rows = probe == null ? null : probe.next();
            if (rows != null) {
                return rows;
            }
            if (probe != null && !probeRows.isEmpty()) {
                probe.start(probeRows.pop(), true);
            } else if (probe != null && hasDeferredRows) {
                hasDeferredRows = false;
                probe.startDeferredRows();
            } else {
                closePartition();
                isReading = loadPartition();
            }
        }
        return null;
    }

    /** Returns whether there was one. */
    private boolean loadPartition() {
        memory = Operation.beginLasting(workspace);
        for (SpilledTable.Partition next = table.claim(); next != null; next = table.claim()) {
            List<BatchData> build = next.build().pieces(next.index());
            if (shouldSplit(build, next.build().rows(), memory)) {
                table.split(next);
            } else if (probeRows.addAll(next.probe().pieces(next.index())) || !build.isEmpty()) {
                RowBuffer rows = new RowBuffer(table.shape.batchTypes(table.side), memory);
                build.forEach(rows::append);
                partition = new StoredTable(table.shape, table.side, rows, workspace, memory);
                probe = partition.newProbe(table.shape);
                hasDeferredRows = true;
                return true;
            }
        }
        return false;
    }

    /** A partition that has nearly all rows that it was cut from would not shrink. */
    private static boolean shouldSplit(List<BatchData> pieces, long rowsOfAll, Operation memory) {
        long rows = pieces.stream().mapToLong(BatchData::size).sum();
        long bytes = pieces.stream().mapToLong(BatchData::usedBytes).sum() + rows * INDEX_BYTES_PER_ROW;
        return rows > Segments.BATCH
                && rows <= rowsOfAll / 10 * 9
                && bytes > memory.memory.obtainable() / PARTITIONS_IN_MEMORY;
    }

    @Override
    public Materializer output() {
        return Objects.requireNonNull(probe).output();
    }

    @Override
    public void abandon() {
        if (isReading) {
            isReading = false;
            table.loseRows();
        }
        closePartition();
    }

    private void closePartition() {
        probeRows.clear();
        if (probe != null) {
            probe.close();
            probe = null;
        }
        if (partition != null) {
            partition.close();
            partition = null;
        }
        if (memory != null) {
            memory.close();
        }
    }

    @Override
    public void close() {
        closePartition();
    }
}

package io.lanework.joins.internal.table;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.driver.NullPass;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.radix.internal.rows.RowBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose build side is in files: a Grace hash join. The probe batches go to files too, partitioned alike. After the last, each probe
 * takes one pair of partitions after another, and hands out its rows before it reads the next.
 */
public final class SpilledTable implements BuiltTable {
    /** The rows of both sides that are joined together. */
    record Partition(SpilledSide build, SpilledSide probe, int index) {}

    final JoinSpec shape;
    final JoinSide side;
    final Workspace workspace;

    private final Operation operation;
    private final SpilledSide build;
    private final SpilledSide probe;

    /** Null while probe batches may come. */
    private @Nullable Deque<Partition> waiting;

    private boolean hasLostRows;

    /** Uses {@code operation}, which outlasts this table as {@code build} does, for all memory but that of the probes. */
    SpilledTable(JoinSpec shape, SpilledSide build, Workspace workspace, Operation operation) {
        this.shape = shape;
        this.build = build.seal();
        this.workspace = workspace;
        this.operation = operation;
        side = build.side;
        probe = new SpilledSide(shape, side.other(), operation);
    }

    synchronized void add(BatchData batch) {
        if (waiting != null) {
            throw new IllegalStateException(
                    "the rows that waited have been asked for, so no batch can follow; probe all batches first");
        }
        operation.resume();
        probe.add(BatchData.open(batch).checkTypes(shape.batchTypes(side.other()), TableProbe.BATCH_COLUMNS));
    }

    synchronized void endProbing() {
        checkWhole();
        if (waiting == null) {
            operation.resume();
            probe.seal();
            // A null makes rows of any partitions possible partners.
            boolean isWhole = NullPass.appliesTo(shape.kind)
                    && (shape.hasNullKey(build.pieces(SpilledSide.ALL))
                            || shape.hasNullKey(probe.pieces(SpilledSide.ALL)));
            waiting = new ArrayDeque<>(
                    isWhole ? List.of(new Partition(build, probe, SpilledSide.ALL)) : pairs(build, probe));
        }
    }

    private static List<Partition> pairs(SpilledSide build, SpilledSide probe) {
        return IntStream.range(0, build.partitions())
                .mapToObj(index -> new Partition(build, probe, index))
                .toList();
    }

    /** Returns a partition that no probe has had, or null after the last. */
    synchronized @Nullable Partition claim() {
        checkWhole();
        return Objects.requireNonNull(waiting).poll();
    }

    /** Notes that a probe has dropped a partition, so that no other ends as if it had seen all rows. */
    synchronized void loseRows() {
        hasLostRows = true;
    }

    private void checkWhole() {
        if (hasLostRows) {
            throw new IllegalStateException(
                    "an earlier call failed while it read the spilled table, so rows would be missing; build it again");
        }
    }

    /** Puts the parts of a partition in its place. */
    synchronized void split(Partition partition) {
        operation.resume();
        pairs(partition.build.split(partition.index, operation), partition.probe.split(partition.index, operation))
                .forEach(Objects.requireNonNull(waiting)::push);
    }

    @Override
    public List<BatchData> rows() {
        return build.rows() > 0
                ? build.pieces(SpilledSide.ALL)
                : List.of(new RowBuffer(shape.batchTypes(side), operation).view());
    }

    @Override
    public long distinctKeys() {
        return build.rows();
    }

    @Override
    public boolean hasUniqueKeys() {
        return false;
    }

    @Override
    public long bytes() {
        return 0;
    }

    @Override
    public TableProbe newProbe(JoinSpec spec) {
        return new SpillingProbe(this);
    }

    @Override
    public synchronized void close() {
        probe.close();
    }
}

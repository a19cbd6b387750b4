package io.lanework.joins.internal.table;

import io.lanework.joins.JoinSide;
import io.lanework.joins.Materialization;
import io.lanework.joins.internal.driver.JoinDriver;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.output.Materializer;
import io.lanework.joins.internal.output.SideOutput;
import io.lanework.joins.internal.output.SidePlan;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.sink.CallbackSink;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.SpillFile;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A table whose build side is in files. The probe batches go to files too. After the last, the {@link JoinDriver} joins the two
 * as whole columns, in as many rounds as the memory limit takes, and the probes share the rows that it found.
 */
public final class SpilledTable implements BuiltTable {
    private final JoinSpec shape;
    private final JoinSide side;
    private final Workspace workspace;
    private final Operation operation;
    private final List<ColumnData> build;
    private final SpilledSide probeRows;
    private final AtomicLong nextRow = new AtomicLong();
    private @Nullable JoinSpec whole;
    private @Nullable FoundRows found;

    /** The row ids of the result, as mapped ints. */
    private record FoundRows(JoinSpec spec, MemorySegment left, MemorySegment right) {}

    /** Uses {@code operation}, which outlasts this table, for all memory but that of the probes. */
    SpilledTable(JoinSpec shape, JoinSide side, List<ColumnData> build, Workspace workspace, Operation operation) {
        this.shape = shape;
        this.side = side;
        this.build = build;
        this.workspace = workspace;
        this.operation = operation;
        probeRows = new SpilledSide(shape, side.other(), operation);
    }

    private synchronized void add(BatchData batch) {
        if (whole != null) {
            throw new IllegalStateException(
                    "the rows that waited have been asked for, so no batch can follow; probe all batches first");
        }
        operation.resume();
        probeRows.add(batch);
    }

    private synchronized FoundRows join() {
        operation.resume();
        if (whole == null) {
            whole = shape.withSides(side, build, probeRows.map());
        }
        if (found == null) {
            found = join(whole);
        }
        return found;
    }

    private FoundRows join(JoinSpec spec) {
        JoinSpec ofIds = spec.withEqualitiesAsKeys().forStep();
        try (SpillFile left = operation.spill().newFile();
                SpillFile right = operation.spill().newFile();
                Operation step = operation.nestedCall()) {
            MemorySegment staging = step.memory.allocate((long) Segments.BATCH * Integer.BYTES);
            Object lock = new Object();
            Consumer<RowPairs> writer = pairs -> {
                synchronized (lock) {
                    for (JoinSide each : JoinSide.values()) {
                        MemorySegment.copy(pairs.on(each), 0, staging, Segments.INT, 0, pairs.size);
                        (each == JoinSide.LEFT ? left : right)
                                .append(staging.asSlice(0, (long) pairs.size * Integer.BYTES));
                    }
                }
            };
            // The key must be the one that the files are ordered by.
            new JoinDriver(ofIds, ConditionPlan.ofTypes(ofIds, List.of()), step)
                    .run(new CallbackSink(writer, false, step));
            return new FoundRows(spec, left.map(), right.map());
        }
    }

    @Override
    public List<ColumnData> columns() {
        return build;
    }

    @Override
    public long distinctKeys() {
        return build.getFirst().size();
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
        return new SpillingProbe();
    }

    @Override
    public synchronized void close() {
        probeRows.close();
    }

    private final class SpillingProbe implements TableProbe {
        private final Operation memory = Operation.beginLasting(workspace);
        private final RowPairs pairs = new RowPairs(OutputShape.of(shape.kind()));
        private @Nullable FoundRows rows;
        private @Nullable Materializer output;

        @Override
        public void start(BatchData batch, boolean inPlace) {
            abandon();
            add(batch);
        }

        @Override
        public void startDeferredRows() {
            memory.resume();
            FoundRows all = join();
            if (output == null) {
                output = new Materializer(
                        shape.output(),
                        fetched(all.spec, JoinSide.LEFT),
                        fetched(all.spec, JoinSide.RIGHT),
                        Segments.BATCH,
                        memory);
            }
            rows = all;
        }

        private SideOutput fetched(JoinSpec spec, JoinSide of) {
            return SideOutput.prepare(SidePlan.byRowId(spec, of, Materialization.LATE, false), memory);
        }

        @Override
        public @Nullable RowPairs next() {
            memory.resume();
            memory.checkCancelled();
            if (rows == null) {
                return null;
            }
            long first = nextRow.getAndAdd(Segments.BATCH);
            pairs.size = Math.clamp(rows.left.byteSize() / Integer.BYTES - first, 0, Segments.BATCH);
            if (pairs.size == 0) {
                return null;
            }
            MemorySegment.copy(rows.left, Segments.INT, first * Integer.BYTES, pairs.left, 0, pairs.size);
            MemorySegment.copy(rows.right, Segments.INT, first * Integer.BYTES, pairs.right, 0, pairs.size);
            return pairs;
        }

        @Override
        public Materializer output() {
            return Objects.requireNonNull(output);
        }

        @Override
        public void abandon() {
            rows = null;
        }

        @Override
        public void close() {
            memory.close();
        }
    }
}

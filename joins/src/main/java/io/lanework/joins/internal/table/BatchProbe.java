package io.lanework.joins.internal.table;

import io.lanework.joins.JoinSide;
import io.lanework.joins.Materialization;
import io.lanework.joins.internal.driver.NullPass;
import io.lanework.joins.internal.driver.ProbeOperator;
import io.lanework.joins.internal.driver.ProbePass;
import io.lanework.joins.internal.driver.ProbeSide;
import io.lanework.joins.internal.filter.PairFilters;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.match.HashProber;
import io.lanework.joins.internal.match.Lookups;
import io.lanework.joins.internal.output.Materializer;
import io.lanework.joins.internal.output.SideOutput;
import io.lanework.joins.internal.output.SidePlan;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.plan.Selectivities;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.radix.internal.rows.RowBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The probe of a table in memory: a {@link ProbeOperator}, and the passes that it has yet to make over the batch at hand.
 *
 * <p>Batches are copied to the same buffers one after another, so the passes that were set up for one serve the next, and a batch
 * allocates nothing. They are set up anew for a batch that is longer, has other nulls, is read in place, or needs a null pass.
 */
final class BatchProbe implements TableProbe {
    /** Copying a smaller batch takes less time than setting up for it.  */
    private static final long MIN_BYTES_IN_PLACE = 1 << 18;

    private final StoredTable table;
    private final JoinSpec shape;
    private final JoinSide side;
    private final Operation operation;
    private final List<ColumnType> types;
    private final RowBuffer copies;
    private final ProbeOperator operator;

    private @Nullable Binding binding;

    private List<ColumnData> keptByCaller = List.of();
    private int rows;
    private int nextPart = Integer.MAX_VALUE;
    private boolean batchUnderWay;

    BatchProbe(StoredTable table, JoinSpec shape) {
        this.table = table;
        this.shape = shape;
        side = table.build.side.other();
        operation = Operation.beginLasting(table.workspace);
        types = shape.batchTypes(side);
        copies = new RowBuffer(types, operation);
        operator = new ProbeOperator(table.build.side, Segments.BATCH, Segments.BATCH, 0, operation);
    }

    @Override
    public void start(BatchData given, boolean inPlace) {
        abandon();
        operation.resume();
        BatchData batch = BatchData.open(given).checkTypes(types, BATCH_COLUMNS);
        rows = batch.size();
        keptByCaller = inPlace ? given.data() : List.of();
        table.build.beginBatch();
        batchUnderWay = true;
        if (inPlace && batch.usedBytes() >= MIN_BYTES_IN_PLACE) {
            bind(batch, Binding.FOR_ONE_BATCH);
        } else {
            copies.rewind();
            if (NullPass.appliesTo(shape.kind)) {
                copies.clear(); // nulls of earlier batches would cost this one a null pass
            }
            copies.append(batch);
            if (binding == null || !binding.serves(rows, copies.version())) {
                bind(copies.view(), copies.version());
            }
        }
        Objects.requireNonNull(binding).probe.reset(rows);
        nextPart = 0;
    }

    @Override
    public void startDeferredRows() {
        abandon();
        operation.resume();
        DeferredRows deferred = table.build.endProbing();
        if (deferred != null) {
            bind(copies.view().slice(0, 0), Binding.FOR_ONE_BATCH);
            operator.startDeferred(deferred, table.nextDeferredRow, table.columns.size());
        }
    }

    private void bind(BatchData columns, long version) {
        unbind();
        Operation memory = operation.nested();
        try {
            binding = new Binding(table.joinWith(columns, shape, table.build.side, memory), version, memory);
        } catch (RuntimeException | Error e) {
            memory.close();
            throw e;
        }
    }

    private void unbind() {
        if (binding != null) {
            binding.memory.close();
            binding = null;
        }
    }

    @Override
    public @Nullable RowPairs next() {
        operation.resume();
        for (int i = 0; i < keptByCaller.size(); i++) {
            keptByCaller.get(i).checkOpen();
        }
        RowPairs pairs = operator.next();
        while (pairs == null && binding != null && nextPart < binding.parts.size()) {
            binding.parts.get(nextPart++).run();
            pairs = operator.next();
        }
        if (pairs == null) {
            abandon();
        }
        return pairs;
    }

    @Override
    public Materializer output() {
        return Objects.requireNonNull(binding).output;
    }

    @Override
    public void abandon() {
        nextPart = Integer.MAX_VALUE;

        keptByCaller = List.of();
        operator.stop();
        if (binding != null && binding.version == Binding.FOR_ONE_BATCH) {
            unbind();
        }
        if (batchUnderWay) {
            batchUnderWay = false;
            table.build.endBatch();
        }
    }

    @Override
    public void close() {
        abandon();
        unbind();
        operation.close();
    }

    /** The stages of the join, set up for some probe columns. */
    private final class Binding {
        static final long FOR_ONE_BATCH = -1;

        final Operation memory;
        final long version;
        final int maxRows;
        final ProbeSide probe;
        final Materializer output;

        /** Each starts the operator on the next part of the work. */
        final List<Runnable> parts = new ArrayList<>();

        Binding(JoinSpec spec, long columnsVersion, Operation memory) {
            this.memory = memory;
            version = NullPass.isNeeded(spec) ? FOR_ONE_BATCH : columnsVersion;
            maxRows = spec.rows(side);
            probe = new ProbeSide(spec, table.build, false, Selectivities::assumed, memory);
            PairFilters filters = new PairFilters(memory);
            for (ProbePass pass = probe.firstPass(ConditionPlan.ofTypes(spec, table.keyWords));
                    pass != null;
                    pass = probe.nextNullPass()) {
                parts.add(newPart(pass, filters));
            }
            DeferredRows deferred = probe.deferredRows();
            if (deferred != null) {
                parts.add(() -> operator.startDeferred(deferred, new AtomicLong(), rows));
            }
            output = newOutput(spec);
        }

        boolean serves(int batchRows, long columnsVersion) {
            return batchRows <= maxRows && version == columnsVersion;
        }

        private Runnable newPart(ProbePass pass, PairFilters filters) {
            NullPass.Step step = pass.nullStep();
            if (step != null && step.comparesNothing()) {
                return () -> step.settleAll(memory);
            }
            HashIndex index = table.index(pass);

            if (step != null) {
                return () -> {
                    TupleSource keys = pass.keys(side, memory); // only now is it known which rows are still open
                    prepare(pass, filters)
                            .accept(new HashProber(index, keys.open(memory), memory).start(0, keys.rows()));
                };
            }
            Consumer<Lookups> start = prepare(pass, filters);
            HashProber prober = new HashProber(index, pass.keys(side, memory).open(memory), memory);
            return () -> start.accept(prober.start(0, rows));
        }

        private Consumer<Lookups> prepare(ProbePass pass, PairFilters filters) {
            return operator.prepare(pass.kind(), filters.of(pass.conditions().filters()));
        }

        private Materializer newOutput(JoinSpec spec) {
            SideOutput own = SideOutput.prepare(SidePlan.byRowId(spec, side, Materialization.IN_PLACE, false), memory);
            boolean isLeft = side == JoinSide.LEFT;
            return new Materializer(
                    spec, isLeft ? own : table.output, isLeft ? table.output : own, Segments.BATCH, memory);
        }
    }
}

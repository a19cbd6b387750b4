package io.lanework.joins.internal.table;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.driver.NullPass;
import io.lanework.joins.internal.driver.ProbeOperator;
import io.lanework.joins.internal.driver.ProbePass;
import io.lanework.joins.internal.driver.ProbeSide;
import io.lanework.joins.internal.filter.PairFilters;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.match.Lookups;
import io.lanework.joins.internal.output.Materializer;
import io.lanework.joins.internal.output.SideOutput;
import io.lanework.joins.internal.output.SidePlan;
import io.lanework.joins.internal.plan.Selectivities;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.radix.internal.rows.RowBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The probe of a table in memory: a {@link ProbeOperator}, and the passes that it has yet to make over the batch at hand.
 *
 * <p>The keys and compared columns of batches are copied to the same buffers one after another, so the passes that were set up for one
 * serve the next. They are set up anew for a batch that is longer, has other nulls, is read in place, or needs a null pass.
 */
final class BatchProbe implements TableProbe {
    /** Copying a smaller batch takes less time than setting up for it.  */
    private static final long MIN_BYTES_IN_PLACE = 1 << 18;

    /** What decoding a string costs, as the bytes that could be copied meanwhile. */
    private static final int BYTES_PER_DECODED_STRING = 256;

    private final StoredTable table;
    private final JoinSpec shape;
    private final JoinSide side;
    private final Operation operation;
    private final List<ColumnType> types;
    private final ProbeOperator operator;
    private final Materializer output;

    /** The columns of a batch that belong to keys and comparisons. The selected ones follow. */
    private final int compared;

    /** For each of those that is a string key. */
    private final @Nullable DictionaryMemo[] memos;

    /** The copies of those, by their types: a string key may come as its numbers. */
    private final Map<List<ColumnType>, RowBuffer> copiesByTypes = new HashMap<>();

    private final RowBuffer copies;
    private final RowBuffer selectedCopies;

    /** Holds the buffers for the selected columns of one batch. */
    private final Operation ofBatch;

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
        compared = shape.columns().size();
        copies = new RowBuffer(types.subList(0, compared), operation);
        selectedCopies = new RowBuffer(types.subList(compared, types.size()), operation);
        ofBatch = operation.nested();
        memos = new DictionaryMemo[compared];
        for (KeyCondition key : shape.keys()) {
            int place = shape.placeOf(key);
            memos[place] = types.get(place) == ColumnType.BINARY ? new DictionaryMemo(table, place, operation) : null;
        }
        output = new Materializer(shape, Segments.BATCH, operation);
        output.use(table.build.side, table.output, table.output.plan().columns(), operation);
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
        setUpPasses(batch, inPlace);
        if (compared < types.size()) {
            BatchData selected = new BatchData(rows, batch.data().subList(compared, types.size()));
            if (!inPlace) {
                selectedCopies.rewind();
                selectedCopies.append(selected);
            }
            select(inPlace ? selected : selectedCopies.view());
        }
        Objects.requireNonNull(binding).probe.reset(rows);
        nextPart = 0;
    }

    private void setUpPasses(BatchData given, boolean inPlace) {
        BatchData batch = withNumbers(given);
        long bytes = 0;
        for (int i = 0; inPlace && i < compared; i++) {
            ColumnData column = batch.data().get(i);
            bytes += column.isFlat() || column.type() != ColumnType.BINARY
                    ? column.usedBytes()
                    : (long) BYTES_PER_DECODED_STRING * rows;
        }
        if (bytes >= MIN_BYTES_IN_PLACE) {
            bind(batch, null);
            return;
        }
        RowBuffer buffer = batch.equals(given)
                ? copies
                : copiesByTypes.computeIfAbsent(batch.types(), own -> new RowBuffer(own, operation));
        buffer.rewind();
        if (NullPass.appliesTo(shape.kind)) {
            buffer.clear(); // nulls of earlier batches would cost this one a null pass
        }
        buffer.append(batch);
        if (binding == null || !binding.serves(rows, buffer)) {
            bind(buffer.view(), buffer);
        }
    }

    /** Returns the batch itself; or its compared columns, if some of those can be replaced by their numbers. */
    private BatchData withNumbers(BatchData batch) {
        List<ColumnData> columns = null;
        for (int i = 0; i < compared; i++) {
            DictionaryMemo memo = memos[i];
            ColumnData column = memo == null
                    ? batch.data().get(i)
                    : memo.numbersOf(batch.data().get(i));
            if (column.type() != types.get(i)) {
                columns = columns == null ? new ArrayList<>(batch.data().subList(0, compared)) : columns;
                columns.set(i, column);
            }
        }
        return columns == null ? batch : new BatchData(rows, columns);
    }

    private void select(BatchData selected) {
        ofBatch.memory.releaseAll();
        SidePlan plan = SidePlan.inPlace(selected.data(), SidePlan.mayBeMissing(shape.kind, side));
        output.use(side, SideOutput.prepare(plan, ofBatch), selected.data(), ofBatch);
    }

    @Override
    public void startDeferredRows() {
        abandon();
        operation.resume();
        DeferredRows deferred = table.build.endProbing();
        if (deferred != null) {
            select(selectedCopies.view().slice(0, 0));
            operator.startDeferred(deferred, table.nextDeferredRow, table.columns.size());
        }
    }

    /** @param buffer that which holds the columns, if later batches will lie there too */
    private void bind(BatchData columns, @Nullable RowBuffer buffer) {
        unbind();
        Operation memory = operation.nested();
        try {
            List<ColumnData> all = new ArrayList<>(columns.data().subList(0, compared));
            all.addAll(shape.output.of(side));
            binding = new Binding(table.joinWith(all, shape, table.build.side, memory), buffer, memory);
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
        return output;
    }

    @Override
    public void abandon() {
        nextPart = Integer.MAX_VALUE;

        keptByCaller = List.of();
        operator.stop();
        if (binding != null && binding.buffer == null) {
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
        ofBatch.close();
        operation.close();
    }

    /** The stages of the join, set up for some probe columns. */
    private final class Binding {
        /** Null if it serves only one batch. */
        final @Nullable RowBuffer buffer;

        final Operation memory;
        final long version;
        final int maxRows;
        final ProbeSide probe;

        /** Each starts the operator on the next part of the work. */
        final List<Runnable> parts = new ArrayList<>();

        Binding(JoinSpec spec, @Nullable RowBuffer columns, Operation memory) {
            this.memory = memory;
            buffer = NullPass.isNeeded(spec) ? null : columns;
            version = columns == null ? 0 : columns.version();
            maxRows = spec.rows(side);
            probe = new ProbeSide(spec, table.build, false, Selectivities::assumed, memory);
            PairFilters filters = new PairFilters(spec, memory);
            for (ProbePass pass = probe.firstPass(table.conditionsOf(spec));
                    pass != null;
                    pass = probe.nextNullPass()) {
                parts.add(newPart(pass, filters));
            }
            DeferredRows deferred = probe.deferredRows();
            if (deferred != null) {
                parts.add(() -> operator.startDeferred(deferred, new AtomicLong(), rows));
            }
        }

        boolean serves(int batchRows, RowBuffer columns) {
            return batchRows <= maxRows && columns.equals(buffer) && version == columns.version();
        }

        private Runnable newPart(ProbePass pass, PairFilters filters) {
            NullPass.Step step = pass.nullStep();
            if (step != null && step.comparesNothing()) {
                return () -> step.settleAll(memory);
            }
            PassIndex index = table.index(pass);
            if (step != null) {
                return () -> {
                    PassIndex.Probe open =
                            index.open(pass, side, memory); // only now is it known which rows are still open
                    operator.prepare(pass.kind(), filters.of(open.filters()))
                            .accept(open.morsels().start(0, open.rows()));
                };
            }
            PassIndex.Probe all = index.open(pass, side, memory);
            Consumer<Lookups> start = operator.prepare(pass.kind(), filters.of(all.filters()));
            return () -> start.accept(all.morsels().start(0, rows));
        }
    }
}

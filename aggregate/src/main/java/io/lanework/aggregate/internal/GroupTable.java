package io.lanework.aggregate.internal;

import io.lanework.aggregate.internal.function.Accumulator;
import io.lanework.aggregate.internal.function.AggregateFunction;
import io.lanework.aggregate.internal.function.GroupedRows;
import io.lanework.aggregate.internal.function.Sum;
import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.table.DistinctKeys;
import io.lanework.hash.internal.table.KeyLookup;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.radix.internal.rows.RowBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One worker's groups: a hash table that numbers the keys, and the accumulators that those numbers index. */
public final class GroupTable implements AutoCloseable {
    /** What a count of rows is given. */
    private static final List<ColumnData> NO_COLUMN = List.of((ColumnData) Column.empty(ColumnType.LONG));

    private final Layout layout;
    private final Operation memory;

    /** Null where there is no key, and so one group. */
    private final @Nullable DistinctKeys keys;

    private final List<Accumulator> accumulators = new ArrayList<>();
    private final GroupedRows rows = new GroupedRows(Segments.BATCH);
    private final RowBuffer selectedKeys;
    private @Nullable GroupedRows rowsWithValues;
    private final boolean readsOnlyNumbers;
    private boolean foundNewKeys = true;

    GroupTable(Layout layout, Operation operation) {
        this.layout = layout;
        memory = operation.nested();
        List<ColumnData> keyColumns = layout.spec().keys();
        keys = keyColumns.isEmpty()
                ? null
                : new DistinctKeys(keyColumns.stream().map(ColumnData::type).toList(), memory);
        selectedKeys = new RowBuffer(layout.types().subList(0, layout.keyCount()), memory);
        readsOnlyNumbers = layout.states().stream()
                .map(layout::typeOf)
                .noneMatch(type -> type == ColumnType.BINARY || type == ColumnType.INT128);
        layout.states()
                .forEach(state -> accumulators.add(state.function().newAccumulator(layout.typeOf(state), memory)));
    }

    public int size() {
        return keys == null ? 1 : keys.size();
    }

    boolean isArray() {
        return keys != null && keys.isArray();
    }

    long stringBytes() {
        long bytes = keys == null ? 0 : keys.stringBytes();
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.extraBytes();
        }
        return bytes;
    }

    void reserve(int groups) {
        if (keys != null) {
            keys.reserve(groups + Segments.BATCH, memory);
        }
    }

    /** Adds the batches of one input. Its scratch memory lasts as long as its step. */
    final class Writer implements AutoCloseable {
        private final InputRows input;
        private final Operation step;
        private final List<List<ColumnData>> columnsOfAccumulators = new ArrayList<>();
        private @Nullable KeyLookup lookup;

        Writer(InputRows input, Operation step) {
            this.input = input;
            this.step = step;
            for (int i = 0, next = layout.keyCount(); i < accumulators.size(); i++) {
                int first = input.areStates() ? next : layout.states().get(i).input();
                next = first + (input.areStates() ? accumulators.get(i).stateColumns() : 1);
                columnsOfAccumulators.add(
                        first < 0 ? NO_COLUMN : List.copyOf(input.columns().subList(first, next)));
            }
        }

        private KeyLookup lookup(DistinctKeys table) {
            if (lookup == null) {
                lookup = table.lookUp(new KeyColumns("keys", input.columns().subList(0, layout.keyCount())), step);
            }
            return lookup;
        }

        void add(BatchSelection selection) {
            if (keys == null) {
                startOnlyGroup();
                Arrays.fill(rows.groups, 0);
            } else if (selection.isWhole()) {
                number(lookup(keys), selection.first, selection.count);
            } else if (foundNewKeys || !selection.isDense() || !findSelected(lookup(keys), selection)) {
                numberSelected(keys, selection);
            }
            if (selection.isWhole() || (selection.isDense() && readsOnlyNumbers)) {
                rows.batch.selectFrom(selection.first, selection.batchSize);
                selection.spread(rows.groups, GroupedRows.NO_GROUP);
            } else {
                rows.batch.select(selection.first, selection.picks, selection.count);
            }
            for (int i = 0; i < accumulators.size(); i++) {
                accumulate(accumulators.get(i), columnsOfAccumulators.get(i), input.areStates());
            }
        }

        /** Looking up the other rows too is cheaper than leaving them out, while no key is new. */
        private boolean findSelected(KeyLookup all, BatchSelection selection) {
            Objects.requireNonNull(keys).repair(step);
            all.find(selection.first, selection.batchSize);
            int any = 0;
            for (int i = 0; i < selection.count; i++) {
                rows.groups[i] = all.ids[selection.picks[i]];
                any |= rows.groups[i];
            }
            return any >= 0;
        }

        private void numberSelected(DistinctKeys table, BatchSelection selection) {
            int before = size();
            selectedKeys.clear();
            selectedKeys.append(input.batch(), selection.first, selection.picks, selection.count);
            try (Operation batch = step.nested();
                    KeyLookup selected = table.lookUp(
                            new KeyColumns("keys", selectedKeys.view().data()), batch)) {
                number(selected, 0, selection.count);
            }
            foundNewKeys = size() > before;
        }

        @Override
        public void close() {
            if (lookup != null) {
                lookup.close();
            }
        }
    }

    private void number(KeyLookup lookup, int first, int count) {
        Objects.requireNonNull(keys).add(lookup, first, count);
        System.arraycopy(lookup.ids, 0, rows.groups, 0, count);
    }

    /** Without keys, the group is there before it has a row. */
    private void startOnlyGroup() {
        accumulators.forEach(accumulator -> accumulator.growTo(1, true));
    }

    private void accumulate(Accumulator accumulator, List<ColumnData> columns, boolean areStates) {
        GroupedRows present = rows;
        Bitmap validity = columns.getFirst().validity();
        if (validity != null) {
            rowsWithValues = rowsWithValues == null ? new GroupedRows(Segments.BATCH) : rowsWithValues;
            present = rows.keep(validity, rowsWithValues);
        }
        accumulator.update(columns, areStates, present, present.batch.count < rows.batch.count, size());
    }

    /** The groups as rows that another table can merge. They last until the step ends or this table changes. */
    BatchData states(Operation step) {
        List<ColumnData> columns = keyColumns();
        accumulators.forEach(accumulator -> columns.addAll(accumulator.state(step)));
        return new BatchData(size(), columns);
    }

    /** The output columns, which last as long as {@link #states}. */
    public BatchData results(Operation step) {
        List<ColumnData> columns = keyColumns();
        layout.outputs().forEach(output -> columns.add(result(output, columns.size(), step)));
        return new BatchData(size(), columns);
    }

    private List<ColumnData> keyColumns() {
        List<ColumnData> columns = new ArrayList<>();
        if (keys == null) {
            startOnlyGroup();
        } else {
            IntStream.range(0, layout.keyCount()).forEach(key -> columns.add(keys.keys(key)));
        }
        return columns;
    }

    private ColumnData result(Layout.Output output, int column, Operation step) {
        Accumulator accumulator = accumulators.get(output.state());
        if (!(accumulator instanceof Sum sum)) {
            return accumulator.state(step).getFirst();
        }
        ColumnData values = output.function() == AggregateFunction.AVERAGE
                ? sum.averages(accumulators.get(output.count()).state(step).getFirst(), step)
                : sum.totals(size(), output.function() == AggregateFunction.WIDE_SUM, column, step);
        return accumulator.withNulls(values, step);
    }

    void clear() {
        if (keys != null) {
            keys.clear();
        }
        accumulators.forEach(Accumulator::clear);
    }

    @Override
    public void close() {
        memory.close();
    }
}

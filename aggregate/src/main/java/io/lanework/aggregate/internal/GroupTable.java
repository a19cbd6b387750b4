package io.lanework.aggregate.internal;

import io.lanework.aggregate.internal.function.Accumulator;
import io.lanework.aggregate.internal.function.AggregateFunction;
import io.lanework.aggregate.internal.function.Count;
import io.lanework.aggregate.internal.function.GroupedRows;
import io.lanework.aggregate.internal.function.Slots;
import io.lanework.hash.internal.table.DistinctKeys;
import io.lanework.hash.internal.table.KeyLookup;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.radix.internal.rows.RowBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One worker's groups: a hash table that numbers the keys, and the accumulators that those numbers index. */
public final class GroupTable implements AutoCloseable {
    private final Layout layout;
    private final Operation memory;

    /** Null where there is no key, and so one group. */
    private final @Nullable DistinctKeys keys;

    private final Slots slots;
    private final List<Accumulator> accumulators = new ArrayList<>();
    private final GroupedRows rows = new GroupedRows();
    private final RowBuffer selectedKeys;
    private boolean foundNewKeys = true;

    GroupTable(Layout layout, Operation operation) {
        this.layout = layout;
        memory = operation.nested();
        List<ColumnType> keyTypes = layout.types().subList(0, layout.keyCount());
        keys = keyTypes.isEmpty() ? null : new DistinctKeys(keyTypes, memory);
        selectedKeys = new RowBuffer(keyTypes, memory);
        slots = new Slots(memory);
        for (Layout.State state : layout.states()) {
            accumulators.add(state.factory().create(pick(layout.types(), state.columns()), slots));
        }
    }

    private static <T> List<T> pick(List<T> all, List<Integer> places) {
        List<T> some = new ArrayList<>(places.size());
        places.forEach(place -> some.add(all.get(place)));
        return some;
    }

    public int size() {
        return keys == null ? 1 : keys.size();
    }

    boolean isArray() {
        return keys != null && keys.isArray();
    }

    /** The memory that does not follow from the number of groups: that of strings, and of lists of values. */
    long extraBytes() {
        long bytes = keys == null ? 0 : keys.stringBytes();
        for (int i = 0; i < accumulators.size(); i++) {
            bytes += accumulators.get(i).extraBytes();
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

        /** For each accumulator, its columns, and the bitmaps in which a row must be set. */
        private final List<List<ColumnData>> columns = new ArrayList<>();

        private final List<List<Bitmap>> conditions = new ArrayList<>();
        private @Nullable KeyLookup lookup;

        Writer(InputRows input, Operation step) {
            this.input = input;
            this.step = step;
            int next = layout.keyCount();
            for (int i = 0; i < accumulators.size(); i++) {
                Layout.State state = layout.states().get(i);
                List<Bitmap> bitmaps = new ArrayList<>();
                if (input.areStates()) {
                    columns.add(input.columns()
                            .subList(next, next + accumulators.get(i).stateColumns()));
                    next += columns.get(i).size();
                } else {
                    columns.add(pick(input.columns(), state.columns()));
                    state.filters()
                            .forEach(filter -> bitmaps.addAll(
                                    input.columns().get(filter).flat(step).trueRows()));
                }
                for (ColumnData column : columns.get(i)) {
                    if (column.validity() != null && accumulators.get(i).skipsNulls()) {
                        bitmaps.add(column.validity());
                    }
                }
                conditions.add(bitmaps);
            }
        }

        void add(BatchSelection selection) {
            if (selection.isDense && (keys == null || numberAll(keys, selection))) {
                rows.batch.selectFrom(selection.first, selection.span);
                rows.assign(lookup == null ? null : lookup.ids, selection.isWhole() ? null : selection.bits);
            } else {
                numberPicked(selection.first, selection.picks(), selection.count);
            }
            slots.growTo(size());
            for (int i = 0; i < accumulators.size(); i++) {
                accumulators.get(i).update(columns.get(i), input.areStates(), conditions.get(i), rows, size());
            }
        }

        /**
         * Finds the groups of consecutive rows, and returns whether it has. Looking up the gaps too is cheaper than
         * leaving them out, but must add no key.
         */
        private boolean numberAll(DistinctKeys table, BatchSelection selection) {
            if (!selection.isWhole() && foundNewKeys) {
                return false;
            }
            lookup = lookup == null ? table.lookUp(input.columns().subList(0, layout.keyCount()), step) : lookup;
            if (selection.isWhole()) {
                table.add(lookup, selection.first, selection.span);
                return true;
            }
            table.prepareToFind(step);
            return lookup.find(selection.first, selection.span) == selection.span || areFound(lookup.ids, selection);
        }

        private static boolean areFound(int[] ids, BatchSelection selection) {
            long missing = 0;
            for (int i = 0; i < selection.span; i++) {
                missing |= Bits.oneIfNegative(ids[i]) & (selection.bits[i / Long.SIZE] >>> i);
            }
            return missing == 0;
        }

        private void numberPicked(int first, int[] picks, int count) {
            rows.batch.select(first, picks, count);
            if (keys == null) {
                rows.assign(null, null);
                return;
            }
            int before = size();
            selectedKeys.clear();
            selectedKeys.append(input.batch(), first, picks, count);
            try (Operation batch = step.nested();
                    KeyLookup selected = keys.lookUpByValue(selectedKeys.view().data(), batch)) {
                keys.add(selected, 0, count);
                rows.assign(selected.ids, null);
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

    /** The groups as rows that another table can merge. They last until the step ends or this table changes. */
    BatchData states(Operation step) {
        List<ColumnData> columns = keyColumns();
        accumulators.forEach(accumulator -> columns.addAll(accumulator.stateWithNulls(step)));
        return new BatchData(size(), columns);
    }

    /** The output columns, which last as long as {@link #states}. */
    public BatchData results(Operation step) {
        List<ColumnData> columns = keyColumns();
        layout.numbered().forEach((place, key) -> columns.set(place, key.decode(columns.get(place), step)));
        layout.outputs().forEach(output -> columns.add(result(output, columns.size(), step)));
        return new BatchData(size(), columns);
    }

    private List<ColumnData> keyColumns() {
        List<ColumnData> columns = new ArrayList<>();
        slots.growTo(size());
        // Without keys, the group is there before it has a row.
        accumulators.forEach(accumulator -> accumulator.growTo(size(), keys == null));
        if (keys != null) {
            IntStream.range(0, layout.keyCount()).forEach(key -> columns.add(keys.keys(key)));
        }
        return columns;
    }

    private ColumnData result(Layout.Output output, int column, Operation step) {
        Supplier<ColumnData> counts = () -> ((Count) accumulators.get(output.rows()))
                .less(output.nulls() < 0 ? null : accumulators.get(output.nulls()), step);
        return output.function()
                .read(accumulators.get(output.state()), new AggregateFunction.Output(column, counts, step));
    }

    void clear() {
        if (keys != null) {
            keys.clear();
        }
        slots.clear();
        accumulators.forEach(Accumulator::clear);
    }

    @Override
    public void close() {
        accumulators.forEach(Accumulator::close);
        memory.close();
    }
}

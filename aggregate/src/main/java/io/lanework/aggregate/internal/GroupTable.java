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
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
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

    GroupTable(Layout layout, Operation operation) {
        this.layout = layout;
        memory = operation.nested();
        List<ColumnType> keyTypes = layout.types().subList(0, layout.keyCount());
        keys = keyTypes.isEmpty() ? null : new DistinctKeys(keyTypes, memory);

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

        /**
         * Adds a batch of rows, and returns whether it has. Gaps are looked up too, which must add no key; so a batch
         * with gaps is refused if it has a new one.
         *
         * @param passing null, or a bit for each row that is no gap
         */
        boolean add(int first, int count, long @Nullable [] passing) {
            if (keys != null && !number(keys, first, count, passing)) {
                return false;
            }
            rows.batch.selectFrom(first, count);
            rows.assign(lookup == null ? null : lookup.ids, passing);
            slots.growTo(size());
            for (int i = 0; i < accumulators.size(); i++) {
                accumulators.get(i).update(columns.get(i), input.areStates(), conditions.get(i), rows, size());
            }
            return true;
        }

        private boolean number(DistinctKeys table, int first, int count, long @Nullable [] passing) {
            lookup = lookup == null ? table.lookUp(input.columns().subList(0, layout.keyCount()), step) : lookup;
            if (passing == null) {
                table.add(lookup, first, count);
                return true;
            }
            table.prepareToFind(step);
            long missing = 0;
            for (int i = 0, end = lookup.find(first, count) == count ? 0 : count; i < end; i++) {
                missing |= Bits.oneIfNegative(lookup.ids[i]) & (passing[i / Long.SIZE] >>> i);
            }
            return missing == 0;
        }

        @Override
        public void close() {
            if (lookup != null) {
                lookup.close();
            }
        }
    }

    /**
     * Adds the groups again in the order of their keys, if those are all integers of a range, such as ids or codes. A row's
     * group then follows from its key by a subtraction. Lists and strings are not worth copying for that.
     */
    void renumber(Operation operation) {
        MemorySegment order = keys == null || extraBytes() > keys.stringBytes() ? null : keys.idsInBestOrder();
        if (order == null) {
            return;
        }
        try (Operation step = operation.nested()) {
            Take take = new Take(order, size(), step);
            BatchData ordered = states(step).map(size(), column -> take.flat(column, step.memory::allocate));
            clear();

            try (Writer writer = new Writer(new InputRows(ordered, List.of(), true), step)) {
                step.workers.forEachBatch(0, ordered.size(), (first, count) -> writer.add((int) first, count, null));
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

        layout.outputs().forEach(output -> columns.add(result(output, columns.size(), step)));
        layout.numbered().forEach((place, column) -> columns.set(place, column.decode(columns.get(place), step)));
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

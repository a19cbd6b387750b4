package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Counts rows. The values of a column are counted as its rows less its {@link Nulls}, so that all columns without any
 * share one count.
 */
public final class Count extends Accumulator {
    /** The count of rows, which takes no column. */
    public static final AggregateFunction.Factory<Count> ROWS = (_, slots) -> new Count(slots);

    public static final AggregateFunction.Factory<Nulls> NULLS = (_, slots) -> new Nulls(slots);

    public static final AggregateFunction<Count> COUNT = new AggregateFunction<>(
            "count",
            AggregateFunction.Takes.ANYTHING,
            ROWS,
            (_, output) -> output.counts().get(),
            true);

    private static final long[] ONES =
            LongStream.generate(() -> 1).limit(Segments.BATCH).toArray();

    private final long[] sums = new long[FewGroups.AT_ONCE + 1];

    private Count(Slots slots) {
        super(1, slots);
    }

    @Override
    void add(List<ColumnData> inputs, GroupedRows rows) {
        if (rows.onlyGroup != GroupedRows.NO_GROUP) {
            set(rows.onlyGroup, 0, get(rows.onlyGroup, 0) + rows.liveCount);
        } else {
            FewGroups.addTo(this, ONES, rows, sums);
        }
    }

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        slots.add(rows, firstWord, rows.load(states.getFirst()));
    }

    @Override
    boolean takesGaps() {
        return true;
    }

    @Override
    boolean canBeNull() {
        return false;
    }

    /** The rows of each group, less the nulls that another accumulator has counted. */
    public ColumnData less(@Nullable Accumulator nulls, Operation step) {
        ColumnData counts = slots.column(firstWord, step);
        MemorySegment out = Segments.asNative(counts.values());
        for (int group = 0; nulls != null && group < groups; group++) {
            out.setAtIndex(Segments.LONG, group, get(group, 0) - nulls.get(group, 0));
        }
        return counts;
    }

    /** Counts the nulls of a column. It keeps its longs out of the table's rows, since few rows touch them. */
    public static final class Nulls extends Accumulator {
        private Nulls(Slots table) {
            super(1, new Slots(table.owner));
        }

        @Override
        void add(List<ColumnData> inputs, GroupedRows rows) {
            Bitmap validity = inputs.getFirst().validity();
            int count = validity == null ? 0 : rows.batch.count;
            rows.batch.loadValidity(validity);
            for (int first = 0; first < count; first += Long.SIZE) {
                long nulls =
                        ~rows.batch.present[first / Long.SIZE] & Bitmap.lowBits(Math.min(Long.SIZE, count - first));
                for (; nulls != 0; nulls &= nulls - 1) {
                    int group = rows.groups[first + Long.numberOfTrailingZeros(nulls)];
                    set(group, 0, get(group, 0) + 1);
                }
            }
        }

        @Override
        void merge(List<ColumnData> states, GroupedRows rows) {
            slots.add(rows, firstWord, rows.load(states.getFirst()));
        }

        @Override
        public void growTo(int count, boolean mayLackValues) {
            slots.growTo(count);
            super.growTo(count, false);
        }

        @Override
        public void clear() {
            super.clear();
            slots.clear();
        }

        @Override
        boolean takesGaps() {
            return true;
        }

        @Override
        public boolean skipsNulls() {
            return false;
        }
    }
}

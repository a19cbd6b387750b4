package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.sort.internal.Quicksort;
import io.lanework.sort.internal.SortableKeys;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Exact quantiles. It notes each value and its group as they come, and selects among each group's values at the end. A value is
 * held as a signed long that is ordered as its double is; rounding to doubles first changes no order.
 */
public final class Quantiles extends ListAccumulator {
    private static final AggregateFunction.Factory<Quantiles> FACTORY = (_, slots) -> new Quantiles(slots);

    public static final AggregateFunction<Quantiles> MEDIAN = function("median", 0.5);

    /** Selecting so many quantiles takes about as long as sorting, which then serves all others. */
    private static final int MAX_SELECTIONS = 4;

    private final LongLog log;

    private final double[] doubles = new double[Segments.BATCH];
    private final long[] keys = new long[Segments.BATCH];

    /** The lists that all quantiles of one output share, the step that they last for, and how many have been read. */
    private @Nullable ColumnData shared;

    private @Nullable Operation stepOfShared;
    private int reads;

    private Quantiles(Slots slots) {
        super(slots);
        log = new LongLog(slots.owner);
    }

    public static AggregateFunction<Quantiles> at(double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("fraction is " + fraction + ", but must be from 0 to 1");
        }
        return function("quantile " + fraction, fraction);
    }

    private static AggregateFunction<Quantiles> function(String name, double fraction) {
        return new AggregateFunction<>(
                name,
                AggregateFunction.Takes.NUMBERS,
                FACTORY,
                (quantiles, output) -> quantiles.read(fraction, output.step()));
    }

    @Override
    void add(List<ColumnData> inputs, GroupedRows rows) {
        int count = rows.batch.count;
        rows.loadDoubles(inputs.getFirst(), doubles);
        for (int i = 0; i < count; i++) {
            keys[i] = FloatFormat.DOUBLE.toOrdered(Double.doubleToRawLongBits(doubles[i]), true);
        }
        log.append(keys, rows.groups, count, groups);
    }

    @Override
    void addList(int group, MemorySegment data, long from, long to) {
        log.appendList(group, data, from, to, groups);
    }

    @Override
    ColumnData lists(Operation step) {
        return log.lists(groups, step);
    }

    /** The least value lies at 0 and the greatest at 1, with the others at even steps between them. */
    private ColumnData read(double fraction, Operation step) {
        if (shared == null || !step.equals(stepOfShared)) {
            shared = lists(step);
            stepOfShared = step;
            reads = 0;
        }
        ColumnData lists = shared;
        Quicksort<MemorySegment> sort = new Quicksort<>(SortableKeys.of(lists.data(), Long.BYTES), step);
        int earlier = reads++;
        return doubles(
                group -> {
                    long from = lists.start(group) / Long.BYTES;
                    long to = lists.start(group + 1) / Long.BYTES;
                    if (from == to) {
                        return 0;
                    }
                    double position = fraction * (double) (to - from - 1);
                    if (earlier < MAX_SELECTIONS) {
                        sort.select(from, to, from + (long) position);
                    } else if (earlier == MAX_SELECTIONS) {
                        sort.sort(from, to, 1);
                    }
                    double weight = position - Math.floor(position);
                    double below = valueAt(lists, from + (long) position);
                    double above = valueAt(lists, from + (long) Math.ceil(position));
                    return below == above ? below : (1 - weight) * below + weight * above;
                },
                step);
    }

    private static double valueAt(ColumnData lists, long index) {
        long key = Segments.read(lists.data(), Long.BYTES, index * Long.BYTES);
        return Double.longBitsToDouble(key ^ (Bits.maskIfNegative(key) & Long.MAX_VALUE));
    }

    @Override
    public long extraBytes() {
        return log.bytes();
    }

    @Override
    public void clear() {
        super.clear();
        log.clear();
    }
}

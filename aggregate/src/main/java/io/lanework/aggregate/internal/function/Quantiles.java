package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.sort.internal.Quicksort;
import io.lanework.sort.internal.SortableKeys;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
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

    private final GrowableBuffer values;
    private final GrowableBuffer groupOfValue;
    private long size;

    private final double[] doubles = new double[Segments.BATCH];
    private final long[] keys = new long[Segments.BATCH];
    private final int[] ids = new int[Segments.BATCH];

    /** The lists that all quantiles of one output share, the step that they last for, and how many have been read. */
    private @Nullable ColumnData shared;

    private @Nullable Operation stepOfShared;
    private int reads;

    private Quantiles(Slots slots) {
        super(slots);
        values = new GrowableBuffer(slots.owner, true);
        groupOfValue = new GrowableBuffer(slots.owner, true);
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
        append(rows.groups, count);
    }

    @Override
    void addList(int group, MemorySegment data, long from, long to) {
        for (long at = from; at < to; at += (long) Segments.BATCH * Long.BYTES) {
            slots.owner.checkCancelled();
            int count = Segments.batch(0, (to - at) / Long.BYTES);
            MemorySegment.copy(data, Segments.LONG, at, keys, 0, count);
            Arrays.fill(ids, 0, count, group);
            append(ids, count);
        }
    }

    /** Appends the first {@link #keys}. */
    private void append(int[] groupOfKey, int count) {
        MemorySegment longs = values.reserve(size * Long.BYTES, (size + count) * Long.BYTES);
        MemorySegment ints = groupOfValue.reserve(size * Integer.BYTES, (size + count) * Integer.BYTES);
        MemorySegment.copy(keys, 0, longs, Segments.LONG, size * Long.BYTES, count);
        MemorySegment.copy(groupOfKey, 0, ints, Segments.INT, size * Integer.BYTES, count);
        size += count;
    }

    @Override
    ColumnData lists(Operation step) {
        Lists lists = new Lists(step);
        step.workers.forEachBatch(0, size, (first, count) -> {
            MemorySegment.copy(groupOfValue.memory(), Segments.INT, first * Integer.BYTES, ids, 0, count);
            for (int i = 0; i < count; i++) {
                lists.count(ids[i], Long.BYTES);
            }
        });
        MemorySegment data = lists.allocate();
        step.workers.forEachBatch(0, size, (first, count) -> {
            MemorySegment.copy(groupOfValue.memory(), Segments.INT, first * Integer.BYTES, ids, 0, count);
            MemorySegment.copy(values.memory(), Segments.LONG, first * Long.BYTES, keys, 0, count);
            MemorySegment out = Segments.asNative(data);
            for (int i = 0; i < count; i++) {
                out.set(Segments.LONG, lists.place(ids[i], Long.BYTES), keys[i]);
            }
        });
        return lists.column();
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
        return size * (Long.BYTES + Integer.BYTES);
    }

    @Override
    public void clear() {
        super.clear();
        size = 0;
    }
}

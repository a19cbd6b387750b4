package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.SumOverflow;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Sums integers of up to 8 bytes exactly. A slot holds a signed long, and the multiples of 2<sup>64</sup> by which that has wrapped. The state is both. */
final class IntegerSum extends Summing implements Sum {
    static final int SLOT_BYTES = 2 * Long.BYTES;

    IntegerSum(Operation owner) {
        super(SLOT_BYTES, owner);
    }

    @Override
    void add(ColumnData column, GroupedRows rows) {
        long[] values = rows.load(column);
        int count = rows.batch.count;
        if (!addToFewGroups(values, rows)) {
            for (int i = 0; (i = GroupLoops.sum(values, i, rows.groups, count, slots, base, mask)) < count; i++) {
                add(rows.groups[i] & mask, values[i]);
            }
        }
    }

    @Override
    void add(int group, long value) {
        MemorySegment sums = Segments.asNative(slots);
        long at = (long) group * SLOT_BYTES;
        long before = sums.get(Segments.LONG, at);
        long sum = before + value;
        long wrapped = Bits.maskIfNegative((before ^ sum) & (value ^ sum)) & (Bits.maskIfNegative(value) | 1);
        sums.set(Segments.LONG, at, sum);
        sums.set(Segments.LONG, at + Long.BYTES, sums.get(Segments.LONG, at + Long.BYTES) + wrapped);
    }

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        long[] lows = rows.load(states.getFirst());
        for (int i = 0; i < rows.batch.count; i++) {
            add(rows.groups[i], lows[i]);
        }
        long[] wraps = rows.loadHighHalves(states.getFirst());
        for (int i = 0; i < rows.batch.count; i++) {
            long at = 2L * rows.groups[i] + 1;
            Segments.asNative(slots).setAtIndex(Segments.LONG, at, word(at) + wraps[i]);
        }
    }

    @Override
    List<ColumnData> values(int count, Operation step) {
        return List.of(ColumnData.of(ColumnType.INT128, count, slots));
    }

    @Override
    public ColumnData totals(int count, boolean isWide, int outputColumn, Operation step) {
        ColumnType type = isWide ? ColumnType.INT128 : ColumnType.LONG;
        MemorySegment out = Segments.asNative(step.memory.allocate(ColumnData.bytesFor(type, count)));
        for (int group = 0; group < count; group++) {
            if (isWide) {
                total(group).write(out, group);
            } else if (word(2L * group + 1) == 0) {
                out.setAtIndex(Segments.LONG, group, word(2L * group));
            } else {
                throw new SumOverflow(outputColumn, total(group).toBigInteger(), "a long", "use wideSum");
            }
        }
        return ColumnData.of(type, out);
    }

    @Override
    public double asDouble(int group) {
        return total(group).toDouble();
    }

    private Int128 total(int group) {
        long low = word(2L * group);
        return new Int128(low, word(2L * group + 1) + Bits.maskIfNegative(low));
    }

    private long word(long index) {
        return Segments.asNative(slots).getAtIndex(Segments.LONG, index);
    }
}

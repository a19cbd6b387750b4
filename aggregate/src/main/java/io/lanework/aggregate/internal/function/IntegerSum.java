package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Bits;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/** Sums integers exactly. A slot holds a signed long, and the multiples of 2<sup>64</sup> by which that has wrapped. Its state is an {@code INT128}. */
final class IntegerSum extends Summing {
    static final int SLOT_BYTES = 2 * Long.BYTES;

    IntegerSum(Operation owner) {
        super(SLOT_BYTES, owner);
    }

    @Override
    void add(ColumnData column, GroupedRows rows) {
        long[] values = rows.load(column);
        int count = rows.batch.count;
        if (column.type() == ColumnType.INT128) {
            for (int i = 0; i < count; i++) {
                long high = Segments.read(column.values(), Long.BYTES, 16L * rows.batch.rows[i] + Long.BYTES);
                add(rows.groups[i], values[i], high);
            }
        } else if (!addToFewGroups(values, rows)) {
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

    /** Only values of 128 bits can make a sum outgrow those. */
    private void add(int group, long low, long high) {
        MemorySegment sums = Segments.asNative(slots);
        long before = highHalf(sums, group);
        add(group, low);
        long at = (long) group * SLOT_BYTES + Long.BYTES;
        sums.set(Segments.LONG, at, sums.get(Segments.LONG, at) + high + Bits.oneIfNegative(low));
        long after = highHalf(sums, group);
        if (((before ^ after) & (high ^ after)) < 0) {
            throw new ArithmeticException("a sum has outgrown 128 bits; sum the values as doubles");
        }
    }

    private static long highHalf(MemorySegment sums, int group) {
        return sums.getAtIndex(Segments.LONG, 2L * group + 1)
                + Bits.maskIfNegative(sums.getAtIndex(Segments.LONG, 2L * group));
    }

    @Override
    ColumnData values(int count, Operation step) {
        MemorySegment sums = Segments.asNative(slots);
        MemorySegment out = Segments.asNative(step.memory.allocate((long) count * SLOT_BYTES));
        for (int group = 0; group < count; group++) {

            out.setAtIndex(Segments.LONG, 2L * group, sums.getAtIndex(Segments.LONG, 2L * group));
            out.setAtIndex(Segments.LONG, 2L * group + 1, highHalf(sums, group));
        }
        return ColumnData.of(ColumnType.INT128, out);
    }
}

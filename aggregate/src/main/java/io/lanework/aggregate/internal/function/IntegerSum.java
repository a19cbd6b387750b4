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
                add(rows.groups[i], values[i], plus(high, Bits.oneIfNegative(values[i])));
            }
        } else if (!addToFewGroups(values, rows)) {
            for (int i = 0; (i = GroupLoops.sum(values, i, rows.groups, count, slots, base, mask)) < count; i++) {
                add(rows.groups[i] & mask, values[i]);
            }
        }
    }

    @Override
    void add(int group, long value) {
        add(group, value, 0);
    }

    private void add(int group, long value, long wraps) {
        MemorySegment sums = Segments.asNative(slots);
        long at = (long) group * SLOT_BYTES;
        long before = sums.get(Segments.LONG, at);
        long sum = before + value;
        long wrapped = Bits.maskIfNegative((before ^ sum) & (value ^ sum)) & (Bits.maskIfNegative(value) | 1);
        sums.set(Segments.LONG, at, sum);
        sums.set(Segments.LONG, at + Long.BYTES, plus(plus(sums.get(Segments.LONG, at + Long.BYTES), wraps), wrapped));
    }

    private static long plus(long a, long b) {
        long sum = a + b;
        if (((a ^ sum) & (b ^ sum)) < 0) {
            throw new ArithmeticException("a sum has outgrown 128 bits; sum the values as doubles");
        }
        return sum;
    }

    @Override
    ColumnData values(int count, Operation step) {
        MemorySegment sums = Segments.asNative(slots);
        MemorySegment out = Segments.asNative(step.memory.allocate((long) count * SLOT_BYTES));
        for (int group = 0; group < count; group++) {
            long low = sums.getAtIndex(Segments.LONG, 2L * group);
            out.setAtIndex(Segments.LONG, 2L * group, low);
            out.setAtIndex(
                    Segments.LONG,
                    2L * group + 1,
                    plus(sums.getAtIndex(Segments.LONG, 2L * group + 1), Bits.maskIfNegative(low)));
        }
        return ColumnData.of(ColumnType.INT128, out);
    }
}

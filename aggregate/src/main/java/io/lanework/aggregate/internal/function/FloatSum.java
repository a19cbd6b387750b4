package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.work.Operation;

/** Sums floats or doubles as doubles. */
final class FloatSum extends Accumulator {
    FloatSum(Operation owner) {
        super(Double.BYTES, 0, owner);
    }

    @Override
    void add(ColumnData column, GroupedRows rows) {
        long[] bits = rows.load(column);
        for (int i = 0; column.type() == ColumnType.FLOAT && i < rows.batch.count; i++) {
            bits[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits[i]));
        }
        GroupLoops.sumDoubles(bits, rows.groups, rows.batch.count, slots, base, mask);
    }

    @Override
    ColumnData values(int count, Operation step) {
        return ColumnData.of(ColumnType.DOUBLE, count, slots);
    }
}

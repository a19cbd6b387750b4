package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Sums floats or doubles as if in twice the precision of a double. A slot holds the plain sum, and the sum of what each of its additions
 * rounded away. The state is both, so that nothing is lost where workers or spills are merged.
 */
final class FloatSum extends Accumulator implements Sum {
    static final int SLOT_BYTES = 2 * Double.BYTES;

    FloatSum(Operation owner) {
        super(SLOT_BYTES, 0, owner);
    }

    @Override
    void add(ColumnData column, GroupedRows rows) {
        long[] bits = rows.load(column);
        for (int i = 0; column.type() == ColumnType.FLOAT && i < rows.batch.count; i++) {
            bits[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits[i]));
        }
        GroupLoops.sumDoubles(bits, rows.groups, rows.batch.count, slots, mask);
    }

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        ColumnData pairs = states.getFirst();
        add(pairs, rows);
        long[] errors = rows.loadHighHalves(pairs);
        MemorySegment sums = Segments.asNative(slots);
        for (int i = 0; i < rows.batch.count; i++) {
            long at = 2L * (rows.groups[i] & mask) + 1;
            sums.setAtIndex(
                    Segments.LONG, at, Double.doubleToRawLongBits(get(at) + Double.longBitsToDouble(errors[i])));
        }
    }

    @Override
    List<ColumnData> values(int count, Operation step) {
        return List.of(ColumnData.of(ColumnType.INT128, count, slots));
    }

    @Override
    public ColumnData totals(int count, boolean isWide, int outputColumn, Operation step) {
        return Sum.doubles(count, this::asDouble, step);
    }

    /** Beside an infinity the error is NaN, and the plain sum is the answer. */
    @Override
    public double asDouble(int group) {
        double error = get(2L * group + 1);
        return get(2L * group) + (Double.isFinite(error) ? error : 0);
    }

    private double get(long index) {
        return Double.longBitsToDouble(Segments.asNative(slots).getAtIndex(Segments.LONG, index));
    }
}

package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Sums floats or doubles as if in twice the precision of a double. A group has the plain sum, and the sum of what each of
 * its additions rounded away. The state is both, so that nothing is lost where workers or spills are merged.
 */
final class FloatSum extends Sum {
    private static final int TOTAL = 0;
    private static final int ERRORS = 1;

    private final GrowableBuffer copies;

    FloatSum(Slots slots) {
        super(2, slots);
        copies = new GrowableBuffer(slots.owner);
    }

    @Override
    boolean takesGaps() {
        return true;
    }

    @Override
    void add(List<ColumnData> inputs, GroupedRows rows) {
        ColumnData column = inputs.getFirst();
        int count = rows.batch.count;
        boolean isOneGroup = rows.onlyGroup != GroupedRows.NO_GROUP;
        boolean isInPlace = column.type() == ColumnType.DOUBLE
                && rows.lieInPlace(column)
                && !(isOneGroup && rows.liveCount < count);
        MemorySegment values = isInPlace ? column.values() : copy(column, rows);
        long first = isInPlace ? rows.batch.rows[0] : 0;
        if (isOneGroup) {
            addAll(values, first, count, rows.onlyGroup);
        } else {
            addEach(values, first, count, rows.groups);
        }
    }

    /** The values of some rows as doubles in native memory, with zeros in the gaps. */
    private MemorySegment copy(ColumnData column, GroupedRows rows) {
        long[] bits = rows.load(column);
        for (int i = 0, end = column.type() == ColumnType.FLOAT ? rows.batch.count : 0; i < end; i++) {
            bits[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits[i]));
        }
        rows.fillGaps(bits, 0);
        rows.batch.store(bits, copies.atLeast((long) Segments.BATCH * Double.BYTES), Double.BYTES, 0);
        return copies.memory();
    }

    /** What an addition has rounded away. This is Knuth's two-sum, which is exact and has no branch. */
    static double error(double before, double value, double sum) {
        double added = sum - before;
        return (before - (sum - added)) + (value - added);
    }

    private void addEach(MemorySegment values, long first, int count, int[] groupOfRow) {
        GroupLoops.addDoubles(values, first, groupOfRow, count, slots.memory, slots.origin(firstWord), slots.rowBytes);
    }

    private void addAll(MemorySegment values, long first, int count, int group) {
        values = Segments.asNative(values);
        double sum = getDouble(group, TOTAL);
        double errors = getDouble(group, ERRORS);
        for (int i = 0; i < count; i++) {
            double value = NativeMemory.getDouble(values, 8 * (first + i));
            errors += error(sum, value, sum + value);
            sum += value;
        }
        setDouble(group, TOTAL, sum);
        setDouble(group, ERRORS, errors);
    }

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        addEach(copy(states.get(TOTAL), rows), 0, rows.batch.count, rows.groups);
        long[] errors = rows.load(states.get(ERRORS));
        for (int i = 0; i < rows.batch.count; i++) {
            setDouble(rows.groups[i], ERRORS, getDouble(rows.groups[i], ERRORS) + Double.longBitsToDouble(errors[i]));
        }
    }

    @Override
    ColumnData totals(boolean isWide, AggregateFunction.Output output) {
        return doubles(this::asDouble, output.step());
    }

    /** Beside an infinity the error is NaN, and the plain sum is the answer. */
    @Override
    double asDouble(int group) {
        double error = getDouble(group, ERRORS);
        return getDouble(group, TOTAL) + (Double.isFinite(error) ? error : 0);
    }
}

package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.List;

/**
 * Sums floats or doubles as if in twice the precision of a double. A group has the plain sum, and the sum of what each of
 * its additions rounded away. The state is both, so that nothing is lost where workers or spills are merged.
 */
final class FloatSum extends Sum {
    private static final int TOTAL = 0;
    private static final int ERRORS = 1;

    FloatSum(Slots slots) {
        super(2, slots);
    }

    @Override
    boolean takesGaps() {
        return true;
    }

    @Override
    void add(List<ColumnData> inputs, GroupedRows rows) {
        long[] bits = rows.load(inputs.getFirst());
        int count = rows.batch.count;
        for (int i = 0, end = inputs.getFirst().type() == ColumnType.FLOAT ? count : 0; i < end; i++) {
            bits[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits[i]));
        }
        if (rows.onlyGroup == GroupedRows.NO_GROUP) {
            addEach(bits, rows.groups, count);
        } else {
            rows.fillGaps(bits, 0);
            addAll(bits, rows.onlyGroup, count);
        }
    }

    /** What an addition has rounded away. This is Knuth's two-sum, which is exact and has no branch. */
    private static double error(double before, double value, double sum) {
        double added = sum - before;
        return (before - (sum - added)) + (value - added);
    }

    private void addEach(long[] bits, int[] groupOfRow, int count) {
        for (int i = 0; i < count; i++) {
            int group = groupOfRow[i];
            double before = getDouble(group, TOTAL);
            double errors = getDouble(group, ERRORS);
            double value = Double.longBitsToDouble(bits[i]);
            setDouble(group, TOTAL, before + value);
            setDouble(group, ERRORS, errors + error(before, value, before + value));
        }
    }

    private void addAll(long[] bits, int group, int count) {
        double sum = getDouble(group, TOTAL);
        double errors = getDouble(group, ERRORS);
        for (int i = 0; i < count; i++) {
            double value = Double.longBitsToDouble(bits[i]);
            errors += error(sum, value, sum + value);
            sum += value;
        }
        setDouble(group, TOTAL, sum);
        setDouble(group, ERRORS, errors);
    }

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        addEach(rows.load(states.get(TOTAL)), rows.groups, rows.batch.count);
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

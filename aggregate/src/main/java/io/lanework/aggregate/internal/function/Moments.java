package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.BitWriter;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;

/**
 * The mean and the sum of squared deviations of one column or of two, and for two the sum of the products of their
 * deviations. Variance, covariance and correlation follow from those.
 *
 * <p>Two sets of rows are combined by the formula of Chan, Golub and LeVeque, which for a single row is Welford's update.
 * It never subtracts large sums of squares. Each mean is moreover held as its distance from an <em>origin</em>, the
 * group's first value, so that values far from zero, such as timestamps, lose no digit.
 */
public final class Moments extends Accumulator {
    /** Like the other words it is a double, and so exact up to 2<sup>53</sup>. */
    static final int COUNT = 0;

    // Each column has three words, from X or from Y on.
    static final int X = 1;
    static final int Y = 4;
    static final int ORIGIN = 0;
    static final int MEAN = 1;
    static final int SQUARES = 2;

    static final int PRODUCTS = 7;

    private static final AggregateFunction.Factory<Moments> FACTORY =
            (inputs, slots) -> new Moments(inputs.size() == 2, slots);

    public static final AggregateFunction<Moments> VARIANCE = spread("variance", X + SQUARES, 1, false);
    public static final AggregateFunction<Moments> POPULATION_VARIANCE =
            spread("population variance", X + SQUARES, 0, false);
    public static final AggregateFunction<Moments> STANDARD_DEVIATION =
            spread("standard deviation", X + SQUARES, 1, true);
    public static final AggregateFunction<Moments> POPULATION_STANDARD_DEVIATION =
            spread("population standard deviation", X + SQUARES, 0, true);
    public static final AggregateFunction<Moments> COVARIANCE = spread("covariance", PRODUCTS, 1, false);
    public static final AggregateFunction<Moments> POPULATION_COVARIANCE =
            spread("population covariance", PRODUCTS, 0, false);
    public static final AggregateFunction<Moments> CORRELATION = new AggregateFunction<>(
            "correlation",
            AggregateFunction.Takes.NUMBERS,
            FACTORY,
            (moments, output) -> moments.read(moments::varies, moments::correlation, output.step()));

    private final boolean hasY;
    private final double[] xs = new double[Segments.BATCH];
    private final double[] ys;

    /** The words of some rows that are to be added to a group. */
    private final double[] others = new double[PRODUCTS + 1];

    private Moments(boolean hasY, Slots slots) {
        super(hasY ? PRODUCTS + 1 : Y, slots);
        this.hasY = hasY;
        ys = hasY ? new double[Segments.BATCH] : xs;
    }

    /** A sum over the number of rows, less one for a sample; or the root of that. */
    private static AggregateFunction<Moments> spread(String name, int sum, int lessRows, boolean takesRoot) {
        return new AggregateFunction<>(
                name,
                AggregateFunction.Takes.NUMBERS,
                FACTORY,
                (moments, output) -> moments.read(
                        group -> moments.getDouble(group, COUNT) > lessRows,
                        group -> {
                            double mean = moments.getDouble(group, sum) / (moments.getDouble(group, COUNT) - lessRows);
                            return !moments.isFinite(group) ? Double.NaN : takesRoot ? Math.sqrt(mean) : mean;
                        },
                        output.step()));
    }

    @Override
    boolean canBeNull() {
        return false; // the count tells
    }

    @Override
    void add(List<ColumnData> inputs, GroupedRows rows) {
        int count = rows.batch.count;
        rows.loadDoubles(inputs.getFirst(), xs);
        if (hasY) {
            rows.loadDoubles(inputs.getLast(), ys);
        }
        if (rows.onlyGroup != GroupedRows.NO_GROUP) {
            addAll(rows.onlyGroup, count);
        } else if (hasY) {
            WelfordLoops.addRowsOf2(xs, ys, rows.groups, count, slots.memory, slots.origin(firstWord), slots.rowBytes);
        } else {
            WelfordLoops.addRowsOf1(xs, rows.groups, count, slots.memory, slots.origin(firstWord), slots.rowBytes);
        }
    }

    /** Rows of one group would each wait for the division of the last, so their own moments are found first. */
    private void addAll(int group, int count) {
        others[COUNT] = count;
        center(xs, count, X);
        if (hasY) {
            center(ys, count, Y);
            others[PRODUCTS] = sumOfProducts(xs, ys, count);
        }
        addOthers(group);
    }

    /** Replaces values by their deviations, and writes their column's words among the {@link #others}. */
    private void center(double[] values, int count, int column) {
        double origin = values[0];
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values[i] - origin;
        }
        double mean = sum / count;
        for (int i = 0; i < count; i++) {
            values[i] = (values[i] - origin) - mean;
        }
        others[column + ORIGIN] = origin;
        others[column + MEAN] = mean;
        others[column + SQUARES] = sumOfProducts(values, values, count);
    }

    private static double sumOfProducts(double[] a, double[] b, int count) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        for (int i = 0; i < rows.batch.count; i++) {
            for (int word = 0; word < states.size(); word++) {
                others[word] = Double.longBitsToDouble(states.get(word).rawValue(rows.batch.rows[i]));
            }
            if (others[COUNT] > 0) {
                addOthers(rows.groups[i]);
            }
        }
    }

    private void addOthers(int group) {
        double before = getDouble(group, COUNT);
        double share = others[COUNT] / (before + others[COUNT]);
        setDouble(group, COUNT, before + others[COUNT]);
        double dx = addOthers(group, X, before, share);
        if (hasY) {
            double products = others[PRODUCTS] + share * before * dx * addOthers(group, Y, before, share);
            setDouble(group, PRODUCTS, getDouble(group, PRODUCTS) + products);
        }
    }

    /**
     * Updates one column, and returns how far the mean of the other rows lies from that of the group's own.
     *
     * @param share the other rows' share of all
     */
    private double addOthers(int group, int column, double before, double share) {
        if (before == 0) {
            setDouble(group, column + ORIGIN, others[column + ORIGIN]);
        }
        double mean = getDouble(group, column + MEAN);
        double distance =
                (others[column + ORIGIN] - getDouble(group, column + ORIGIN)) + (others[column + MEAN] - mean);
        double squares = others[column + SQUARES] + share * before * distance * distance;
        setDouble(group, column + MEAN, mean + share * distance);
        setDouble(group, column + SQUARES, getDouble(group, column + SQUARES) + squares);
        return distance;
    }

    /** Whether no value was infinite or NaN. The sums cannot tell, since they depend on where such a value came. */
    private boolean isFinite(int group) {
        return Double.isFinite(getDouble(group, X + MEAN)) && (!hasY || Double.isFinite(getDouble(group, Y + MEAN)));
    }

    private boolean varies(int group) {
        return getDouble(group, X + SQUARES) != 0 && getDouble(group, Y + SQUARES) != 0;
    }

    private double correlation(int group) {
        double scale = Math.sqrt(getDouble(group, X + SQUARES)) * Math.sqrt(getDouble(group, Y + SQUARES));
        // Squares that have overflowed would make any correlation look like 0.
        return Double.isFinite(scale) ? Math.clamp(getDouble(group, PRODUCTS) / scale, -1, 1) : Double.NaN;
    }

    private ColumnData read(IntPredicate exists, IntToDoubleFunction value, Operation step) {
        MemorySegment bitmap = step.memory.allocate(Math.ceilDiv(groups, Byte.SIZE));
        BitWriter writer = new BitWriter(bitmap, 0);
        for (int group = 0; group < groups; group++) {
            writer.append(exists.test(group) ? 1 : 0, 1);
        }
        writer.finish();
        return doubles(value, step).withValidity(bitmap, 0);
    }
}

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
    private static final int COUNT = 0;

    // Each column has three words, from X or from Y on.
    private static final int X = 1;
    private static final int Y = 4;
    private static final int ORIGIN = 0;
    private static final int MEAN = 1;
    private static final int SQUARES = 2;

    private static final int PRODUCTS = 7;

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
                        group -> moments.get(group, COUNT) > lessRows,
                        group -> {
                            double mean =
                                    moments.getDouble(group, sum) / (double) (moments.get(group, COUNT) - lessRows);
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
        rows.loadDoubles(inputs.getFirst(), xs);
        if (hasY) {
            rows.loadDoubles(inputs.getLast(), ys);
        }
        if (rows.onlyGroup != GroupedRows.NO_GROUP) {
            addAll(rows.onlyGroup, rows.batch.count);
        } else {
            addEach(rows.groups, rows.batch.count);
        }
    }

    private void addEach(int[] groupOfRow, int count) {
        for (int i = 0; i < count; i++) {
            int group = groupOfRow[i];
            long before = get(group, COUNT);
            double share = 1 / (double) (before + 1);
            set(group, COUNT, before + 1);
            double dx = combine(group, X, before, share, xs[i], 0, 0);
            if (hasY) {
                double dy = combine(group, Y, before, share, ys[i], 0, 0);
                setDouble(group, PRODUCTS, getDouble(group, PRODUCTS) + share * (double) before * dx * dy);
            }
        }
    }

    /** Rows of one group would each wait for the division of the last, so their own moments are found first. */
    private void addAll(int group, int count) {
        double[] other = new double[PRODUCTS + 1];
        center(xs, count, other, X);
        if (hasY) {
            center(ys, count, other, Y);
            other[PRODUCTS] = sumOfProducts(xs, ys, count);
        }
        combine(group, count, other);
    }

    /** Replaces values by their deviations, and writes their column's words. */
    private static void center(double[] values, int count, double[] words, int column) {
        double origin = values[0];
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values[i] - origin;
        }
        double mean = sum / count;
        for (int i = 0; i < count; i++) {
            values[i] = (values[i] - origin) - mean;
        }
        words[column + ORIGIN] = origin;
        words[column + MEAN] = mean;
        words[column + SQUARES] = sumOfProducts(values, values, count);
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
        double[] other = new double[states.size()];
        for (int i = 0; i < rows.batch.count; i++) {
            int row = rows.batch.rows[i];
            for (int word = X; word < other.length; word++) {
                other[word] = Double.longBitsToDouble(states.get(word).rawValue(row));
            }
            long count = states.get(COUNT).rawValue(row);
            if (count > 0) {
                combine(rows.groups[i], count, other);
            }
        }
    }

    /** Adds so many rows to a group, given their words. */
    private void combine(int group, long count, double[] other) {
        long before = get(group, COUNT);
        double share = (double) count / (double) (before + count);
        set(group, COUNT, before + count);
        double dx = combine(group, X, before, share, other[X + ORIGIN], other[X + MEAN], other[X + SQUARES]);
        if (hasY) {
            double dy = combine(group, Y, before, share, other[Y + ORIGIN], other[Y + MEAN], other[Y + SQUARES]);
            setDouble(
                    group, PRODUCTS, getDouble(group, PRODUCTS) + other[PRODUCTS] + share * (double) before * dx * dy);
        }
    }

    /**
     * Does that for one column, and returns how far the new rows' mean lies from that of the old ones.
     *
     * @param share the new rows' share of all
     */
    private double combine(
            int group, int column, long before, double share, double origin, double mean, double squares) {
        if (before == 0) {
            setDouble(group, column + ORIGIN, origin);
        }
        double oldMean = getDouble(group, column + MEAN);
        double distance = (origin - getDouble(group, column + ORIGIN)) + (mean - oldMean);
        setDouble(group, column + MEAN, oldMean + share * distance);
        double added = squares + share * (double) before * distance * distance;
        setDouble(group, column + SQUARES, getDouble(group, column + SQUARES) + added);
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
        return Math.clamp(getDouble(group, PRODUCTS) / scale, -1, 1);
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

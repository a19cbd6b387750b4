package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.BitWriter;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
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

    private static final double[] ZEROS = new double[Segments.BATCH];

    private final boolean hasY;

    // For each set of rows in a batch: its words, its share of its group's rows so far, and that times the rows before
    // it.
    private final double[][] words;
    private final double[] shares = new double[Segments.BATCH];
    private final double[] weights = new double[Segments.BATCH];

    private Moments(boolean hasY, Slots slots) {
        super(hasY ? PRODUCTS + 1 : Y, slots);
        this.hasY = hasY;
        words = new double[stateColumns()][Segments.BATCH];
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
        rows.loadDoubles(inputs.getFirst(), words[X + ORIGIN]);
        if (hasY) {
            rows.loadDoubles(inputs.getLast(), words[Y + ORIGIN]);
        }
        if (rows.onlyGroup == GroupedRows.NO_GROUP) {
            combine(rows.groups, count, true);
            return;
        }
        // Rows of one group would each wait for the last, so they are made one set first.
        double[] dx = center(X, count, shares);
        if (hasY) {
            words[PRODUCTS][0] = sumOfProducts(dx, center(Y, count, weights), count);
        }
        words[COUNT][0] = count;
        combine(rows.groups, 1, false);
    }

    /** Writes the words of all loaded values of a column as those of the first set. Returns their deviations. */
    private double[] center(int column, int count, double[] deviations) {
        double[] values = words[column + ORIGIN];
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values[i] - values[0];
        }
        double mean = sum / count;
        for (int i = 0; i < count; i++) {
            deviations[i] = (values[i] - values[0]) - mean;
        }
        words[column + MEAN][0] = mean;
        words[column + SQUARES][0] = sumOfProducts(deviations, deviations, count);
        return deviations;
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
        for (int word = 0; word < words.length; word++) {
            MemorySegment bits = MemorySegment.ofArray(rows.load(states.get(word)));
            MemorySegment.copy(bits, ValueLayout.JAVA_DOUBLE, 0, words[word], 0, rows.batch.count);
        }
        combine(rows.groups, rows.batch.count, false);
    }

    /**
     * Adds sets of rows to their groups. It takes a short loop for each word, which is faster than one long one.
     *
     * @param areSingle whether each set is one row, of which only the origins are given
     */
    private void combine(int[] groupOfSet, int count, boolean areSingle) {
        addCounts(groupOfSet, count, areSingle);
        for (int column = X; column < Math.min(words.length, PRODUCTS); column += Y - X) {
            addColumn(
                    groupOfSet,
                    count,
                    column,
                    areSingle ? ZEROS : words[column + MEAN],
                    areSingle ? ZEROS : words[column + SQUARES]);
        }
        if (hasY) {
            addProducts(groupOfSet, count, areSingle ? ZEROS : words[PRODUCTS]);
        }
    }

    private void addCounts(int[] groupOfSet, int count, boolean areSingle) {
        double[] sizes = words[COUNT];
        for (int i = 0; i < count; i++) {
            double before = getDouble(groupOfSet[i], COUNT);
            double size = areSingle ? 1 : sizes[i];
            setDouble(groupOfSet[i], COUNT, before + size);
            shares[i] = size == 0 ? 0 : size / (before + size);
            weights[i] = shares[i] * before;
        }
    }

    /** Replaces each origin by how far the set's mean lies from that of its group's earlier rows. */
    private void addColumn(int[] groupOfSet, int count, int column, double[] means, double[] squares) {
        double[] origins = words[column + ORIGIN];
        for (int i = 0; i < count; i++) {
            int group = groupOfSet[i];
            if (shares[i] == 1) {
                setDouble(group, column + ORIGIN, origins[i]);
            }
            double mean = getDouble(group, column + MEAN);
            double sum = getDouble(group, column + SQUARES);
            double distance = (origins[i] - getDouble(group, column + ORIGIN)) + (means[i] - mean);
            setDouble(group, column + MEAN, mean + shares[i] * distance);
            setDouble(group, column + SQUARES, sum + (squares[i] + weights[i] * distance * distance));
            origins[i] = distance;
        }
    }

    private void addProducts(int[] groupOfSet, int count, double[] products) {
        double[] dx = words[X + ORIGIN];
        double[] dy = words[Y + ORIGIN];
        for (int i = 0; i < count; i++) {
            double sum = getDouble(groupOfSet[i], PRODUCTS);
            setDouble(groupOfSet[i], PRODUCTS, sum + (products[i] + weights[i] * dx[i] * dy[i]));
        }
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

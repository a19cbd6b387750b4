package io.lanework.aggregate;

import io.lanework.aggregate.internal.GroupDriver;
import io.lanework.aggregate.internal.GroupSpec;
import io.lanework.aggregate.internal.Layout;
import io.lanework.aggregate.internal.function.AggregateFunction;
import io.lanework.aggregate.internal.function.Count;
import io.lanework.aggregate.internal.function.DistinctCount;
import io.lanework.aggregate.internal.function.Extreme;
import io.lanework.aggregate.internal.function.Moments;
import io.lanework.aggregate.internal.function.Quantiles;
import io.lanework.aggregate.internal.function.Sum;
import io.lanework.kernels.Column;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * An immutable description of SQL's {@code GROUP BY}. Each method that changes it returns a new one, and any thread may run one any
 * number of times. It never changes its input.
 *
 * {@snippet :
 * try (GroupResult groups = GroupBy.on(country, year).sum(revenue).count().run()) {
 *     Column totals = groups.column(2);
 * }
 * }
 *
 * <p>The output has a row for each group, in any order. Its columns are the keys, and then the aggregates as they were named. Binary
 * ones have long offsets. Keys may have any type. Null equals null, the two zeros of a float are equal, and so are all NaNs.
 *
 * <p>Aggregates skip nulls. A group without a value has a count of 0, and null for any other function. All columns must have the same number
 * of rows; a column of another size, or of a type that its function does not take, is an {@link IllegalArgumentException}.
 */
public final class GroupBy {
    private final GroupSpec spec;
    private final Workspace workspace;

    private GroupBy(GroupSpec spec, Workspace workspace) {
        this.spec = spec;
        this.workspace = workspace;
    }

    /** {@return the distinct rows of {@code keys}, found on the calling thread} With no key, there is always one group, even of no rows. */
    public static GroupBy on(Column... keys) {
        return new GroupBy(GroupSpec.on(List.of(keys)), Workspace.temporary());
    }

    /** {@return this grouping, with the number of each group's rows as a further {@code LONG} column} */
    public GroupBy count() {
        return and(Count.COUNT);
    }

    /** {@return this grouping, with the number of each group's values that are not null as a further {@code LONG} column} */
    public GroupBy count(Column column) {
        return and(Count.COUNT, column);
    }

    /**
     * {@return this grouping, with the number of each group's distinct values as a {@code LONG}} They may have any type, and
     * are equal as keys are, but a null does not count. Its memory follows that number.
     */
    public GroupBy countDistinct(Column column) {
        return and(DistinctCount.COUNT_DISTINCT, column);
    }

    /**
     * {@return this grouping, with the sum of a column of numbers} That of floats is a {@code DOUBLE}, added as if in twice its precision
     * and then rounded; infinities and NaN behave as in {@link java.util.stream.DoubleStream#sum}. That of {@code INT128}s has the same type, and that of other integers is a {@code LONG}.
     * That of booleans is a {@code LONG} too, and counts the true ones.
     *
     * <p>A sum of integers is exact, or else the run throws {@link ArithmeticException}. Only the total must fit.
     */
    public GroupBy sum(Column column) {
        return and(Sum.SUM, column);
    }

    /** {@return this grouping, with the sum of a column of integers as an {@code INT128}} That holds any sum of longs. */
    public GroupBy wideSum(Column column) {
        return and(Sum.WIDE_SUM, column);
    }

    /** As {@link #wideSum}, but a total beyond 128 bits gives the least or the greatest {@code INT128} instead of an exception. */
    public GroupBy saturatingSum(Column column) {
        return and(Sum.SATURATING_SUM, column);
    }

    /** {@return this grouping, with the mean of a column of numbers as a {@code DOUBLE}} Integers are summed exactly first, however large their sum, and floats as by {@link #sum}. */
    public GroupBy average(Column column) {
        return and(Sum.AVERAGE, column);
    }

    /** {@return this grouping, with the least value of a column of any type} Floats are ordered as by {@link Double#compare}, and strings by unsigned bytes. */
    public GroupBy min(Column column) {
        return and(Extreme.MIN, column);
    }

    /** {@return this grouping, with the greatest value of a column of any type} The order is that of {@link #min}. */
    public GroupBy max(Column column) {
        return and(Extreme.MAX, column);
    }

    /**
     * {@return this grouping, with the sample variance of a column of numbers} It is null for fewer than two values.
     *
     * <p>Like the other statistics, it rounds the values to doubles and gives a {@code DOUBLE}. It is numerically stable, also
     * for values far from zero, and NaN if one of them is infinite or NaN.
     */
    public GroupBy variance(Column column) {
        return and(Moments.VARIANCE, column);
    }

    /** As {@link #variance}, for a whole population: the squared deviations are divided by their number, and not by one less. */
    public GroupBy populationVariance(Column column) {
        return and(Moments.POPULATION_VARIANCE, column);
    }

    /** {@return this grouping, with the square root of the {@link #variance}} */
    public GroupBy standardDeviation(Column column) {
        return and(Moments.STANDARD_DEVIATION, column);
    }

    /** {@return this grouping, with the square root of the {@link #populationVariance}} */
    public GroupBy populationStandardDeviation(Column column) {
        return and(Moments.POPULATION_STANDARD_DEVIATION, column);
    }

    /**
     * {@return this grouping, with the sample covariance of two columns of numbers} A row counts only if neither is null in it.
     * Otherwise it is as {@link #variance}.
     */
    public GroupBy covariance(Column x, Column y) {
        return and(Moments.COVARIANCE, x, y);
    }

    /** As {@link #covariance}, for a whole population. */
    public GroupBy populationCovariance(Column x, Column y) {
        return and(Moments.POPULATION_COVARIANCE, x, y);
    }

    /**
     * {@return this grouping, with Pearson's correlation of two columns of numbers, from -1 to 1} It takes the rows that {@link
     * #covariance} does, and is null unless both columns vary in those.
     */
    public GroupBy correlation(Column x, Column y) {
        return and(Moments.CORRELATION, x, y);
    }

    /** {@return this grouping, with the {@linkplain #quantile quantile} at 0.5} Of an even number of values, that is the mean of the middle two. */
    public GroupBy median(Column column) {
        return and(Quantiles.MEDIAN, column);
    }

    /**
     * {@return this grouping, with an exact quantile of a column of numbers as a {@code DOUBLE}} That is SQL's {@code PERCENTILE_CONT},
     * which interpolates between the two nearest values. NaN is the greatest. It keeps all values, in memory or in spill files, and all
     * quantiles of one column share those.
     *
     * @param fraction from 0 for the least value to 1 for the greatest
     */
    public GroupBy quantile(Column column, double fraction) {
        return and(Quantiles.at(fraction), column);
    }

    /**
     * {@return this grouping, whose last aggregate takes only the rows for which a boolean column is true} This is SQL's
     * {@code FILTER}: the groups and the other aggregates stay as they are. After several calls, a row must pass all.
     *
     * @throws IllegalStateException if no aggregate has been named
     */
    public GroupBy filter(Column condition) {
        return with(spec.filter(condition));
    }

    /**
     * {@return this grouping, of only the rows for which a boolean column is true} The others are as if they were not there. After
     * several calls, a row must pass all.
     */
    public GroupBy restrict(Column condition) {
        return with(spec.restrict(condition));
    }

    /** {@return this grouping, with the threads, the scratch memory and any spill directory of {@code workspace}} */
    public GroupBy using(Workspace workspace) {
        return new GroupBy(spec, Objects.requireNonNull(workspace, "workspace"));
    }

    /** {@return the strategy and its reason, as text whose form may change} This reads the keys, but aggregates nothing. */
    public String explain() {
        return this + "\n" + drive((driver, _) -> driver.explain());
    }

    /**
     * Groups the rows, and collects the groups.
     *
     * @return a result that the caller must close
     * @throws MemoryLimitException if the groups do not fit under the workspace's limit, and it has no spill directory
     */
    public GroupResult run() {
        return drive((driver, operation) -> new GroupResult(driver.aggregate(), operation));
    }

    /**
     * Groups the rows, and hands the groups to {@code consumer}, which several workers may call at once. An exception from it stops all workers
     * and reaches the caller. A sum that overflows may be found after other groups were handed over.
     */
    public void forEachBatch(Consumer<? super GroupBatch> consumer) {
        Objects.requireNonNull(consumer, "consumer");
        var _ = drive((driver, operation) -> {
            GroupBatch.deliver(driver.aggregate(), consumer, operation);
            return this;
        });
    }

    /**
     * {@return an empty aggregation that takes its rows in batches, which the caller must close} The columns named here give only the types, and
     * may be {@linkplain Column#empty empty}.
     *
     * @throws IllegalStateException if this grouping is {@linkplain #restrict restricted}; a batch brings its own condition
     */
    public Aggregation open() {
        if (!spec.restrictions().isEmpty()) {
            throw new IllegalStateException(
                    "the grouping is restricted, but its rows are to come in batches; use Aggregation.addWhere");
        }
        return new Aggregation(Layout.ofBatches(spec), workspace);
    }

    private <T> T drive(BiFunction<GroupDriver, Operation, T> work) {
        try (Operation operation = Operation.begin(workspace);
                GroupDriver driver = new GroupDriver(spec, operation)) {
            return work.apply(driver, operation);
        }
    }

    private GroupBy and(AggregateFunction<?> function, Column... columns) {
        return with(spec.and(function, columns));
    }

    private GroupBy with(GroupSpec changed) {
        return new GroupBy(changed, workspace);
    }

    @Override
    public String toString() {
        return spec.toString();
    }
}

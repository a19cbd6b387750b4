package io.lanework.arrow;

import io.lanework.aggregate.GroupBy;
import io.lanework.arrow.internal.array.BatchOverflow;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.operator.AggregateColumn;
import io.lanework.arrow.internal.operator.ConstantFilter;
import io.lanework.arrow.internal.operator.Grouping;
import io.lanework.arrow.internal.table.Relation;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.joins.Comparison;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * An immutable description of SQL's {@code GROUP BY} on some {@link ArrowRows}. Each method that changes it returns a new one.
 *
 * <p>The output has a row for each group, in any order. The keys come first, with their own fields, and then the aggregates, under
 * names such as {@code sum(price)}. Aggregates skip nulls, and give null for a group without a value. A column must have a type of {@link
 * ArrowColumns} that its function takes; any other is an {@link IllegalArgumentException}.
 */
public final class ArrowGroupBy extends ArrowRows {
    private final Relation input;
    private final List<TableColumn> keys;
    private final List<AggregateColumn> aggregates;
    private final Workspace workspace;

    private ArrowGroupBy(
            Relation input, List<TableColumn> keys, List<AggregateColumn> aggregates, Workspace workspace) {
        this.input = input;
        this.keys = keys;
        this.aggregates = aggregates;
        this.workspace = workspace;
    }

    static ArrowGroupBy of(Relation input, List<String> names, Workspace workspace) {
        List<TableColumn> keys = names.stream().map(input::column).toList();
        keys.forEach(TableColumn::keyType);
        return new ArrowGroupBy(input, keys, List.of(), workspace);
    }

    /** {@return this grouping, with the number of each group's rows in a column {@code count}} */
    public ArrowGroupBy count() {
        return and(AggregateColumn.countOfRows());
    }

    /** {@return this grouping, with the number of a column's values that are not null} They may have any type but a union. */
    public ArrowGroupBy count(String column) {
        return and(AggregateColumn.count(input.column(column)));
    }

    /** {@return this grouping, with the number of a column's distinct values that are not null} They may have any type that a key may. */
    public ArrowGroupBy countDistinct(String column) {
        return and(AggregateColumn.countDistinct(input.column(column)));
    }

    /**
     * {@return this grouping, with the sum of a column} That of floats is a double, that of decimals or of unsigned longs a decimal of 38 digits,
     * and that of other integers or of booleans a long. One that overflows makes the run throw {@link ArithmeticException}.
     */
    public ArrowGroupBy sum(String column) {
        return and(AggregateColumn.sum(input.column(column)));
    }

    /** {@return this grouping, with the sum of a column of integers or decimals as a decimal of 38 digits} That holds any sum of integers. */
    public ArrowGroupBy decimalSum(String column) {
        return and(AggregateColumn.decimalSum(input.column(column)));
    }

    /** {@return this grouping, with the mean of a column of integers, floats or decimals as a double} */
    public ArrowGroupBy average(String column) {
        return statistic("average", 1, column, GroupBy::average);
    }

    /**
     * {@return this grouping, with the least value of a column} It keeps its type; but strings and binaries become large ones, half floats
     * single ones, and unsigned integers wider signed ones. In an ordered dictionary, the least is the one listed first.
     */
    public ArrowGroupBy min(String column) {
        return and(AggregateColumn.extreme(input.column(column), false));
    }

    /** {@return this grouping, with the greatest value of a column} See {@link #min}. */
    public ArrowGroupBy max(String column) {
        return and(AggregateColumn.extreme(input.column(column), true));
    }

    /** {@return this grouping, with the {@linkplain GroupBy#variance sample variance}} Like the other statistics, it takes and gives what {@link #average} does. */
    public ArrowGroupBy variance(String column) {
        return statistic("variance", 2, column, GroupBy::variance);
    }

    /** {@return this grouping, with the {@linkplain GroupBy#populationVariance variance of a population}} */
    public ArrowGroupBy populationVariance(String column) {
        return statistic("populationVariance", 2, column, GroupBy::populationVariance);
    }

    /** {@return this grouping, with the {@linkplain GroupBy#standardDeviation sample standard deviation}} */
    public ArrowGroupBy standardDeviation(String column) {
        return statistic("standardDeviation", 1, column, GroupBy::standardDeviation);
    }

    /** {@return this grouping, with the {@linkplain GroupBy#populationStandardDeviation standard deviation of a population}} */
    public ArrowGroupBy populationStandardDeviation(String column) {
        return statistic("populationStandardDeviation", 1, column, GroupBy::populationStandardDeviation);
    }

    /** {@return this grouping, with the {@linkplain GroupBy#covariance sample covariance}} */
    public ArrowGroupBy covariance(String x, String y) {
        return and(AggregateColumn.statistic(
                "covariance", 1, List.of(input.column(x), input.column(y)), GroupBy::covariance));
    }

    /** {@return this grouping, with the {@linkplain GroupBy#populationCovariance covariance of a population}} */
    public ArrowGroupBy populationCovariance(String x, String y) {
        return and(AggregateColumn.statistic(
                "populationCovariance", 1, List.of(input.column(x), input.column(y)), GroupBy::populationCovariance));
    }

    /** {@return this grouping, with the {@linkplain GroupBy#correlation correlation}} */
    public ArrowGroupBy correlation(String x, String y) {
        return and(AggregateColumn.statistic(
                "correlation", 0, List.of(input.column(x), input.column(y)), GroupBy::correlation));
    }

    /** {@return this grouping, with the {@linkplain GroupBy#median median}} */
    public ArrowGroupBy median(String column) {
        return statistic("median", 1, column, GroupBy::median);
    }

    /** {@return this grouping, with the {@linkplain GroupBy#quantile quantile} at a fraction from 0 to 1} */
    public ArrowGroupBy quantile(String column, double fraction) {
        var _ = GroupBy.on().quantile(Column.empty(ColumnType.DOUBLE), fraction); // checks the fraction
        return statistic("quantile", 1, column, (groups, values) -> groups.quantile(values, fraction))
                .as("quantile(" + column + ", " + fraction + ")");
    }

    /**
     * {@return this grouping, whose last aggregate takes only the rows in which a column compares so with a constant} This is SQL's
     * {@code FILTER}. The arguments are those of {@link #filter}, which tests the finished groups instead.
     *
     * @throws IllegalStateException if there is no aggregate
     */
    public ArrowGroupBy onlyWhere(String column, Comparison comparison, Object constant) {
        TableColumn tested = input.column(column);
        Objects.requireNonNull(comparison, "comparison");
        Objects.requireNonNull(constant, "constant");
        return withLast(
                "filter",
                last -> last.filtered(call ->
                        ConstantFilter.test(tested, comparison, constant, input.narrow(call.predicates()), call)));
    }

    /** As {@link #onlyWhere(String, Comparison, Object)}, by a boolean column with a row for each of the input's. */
    public ArrowGroupBy onlyWhere(Column condition) {
        Column checked = ColumnData.condition("condition", condition, input.size());
        return withLast(
                "filter",
                last -> last.filtered(call -> input.restriction() == null
                        ? checked
                        : Column.ofBooleans(input.spread(checked, call), 0, input.rows())));
    }

    /**
     * {@return this grouping, with another name for its last aggregate}
     *
     * @throws IllegalStateException if it has none
     */
    public ArrowGroupBy as(String name) {
        return withLast("name", last -> last.named(Objects.requireNonNull(name, "name")));
    }

    /** {@return this grouping, with the threads and the scratch memory of {@code workspace}} */
    public ArrowGroupBy using(Workspace workspace) {
        return new ArrowGroupBy(input, keys, aggregates, Objects.requireNonNull(workspace, "workspace"));
    }

    @Override
    public ArrowTable toTable() {
        try (Call call = Call.begin(workspace)) {
            return new ArrowTable(null, grouping(call).relation(), workspace);
        }
    }

    /** {@return the strategy and its reason, as text whose form may change} */
    public String explain() {
        try (Call call = Call.begin(workspace)) {
            return grouping(call).explain();
        }
    }

    /** {@return all groups as one batch, which the caller must close} */
    public VectorSchemaRoot run(BufferAllocator allocator) {
        Objects.requireNonNull(allocator, "allocator");
        try (Call call = Call.begin(workspace)) {
            return grouping(call).batch(allocator);
        } catch (BatchOverflow e) {
            throw e.advise("use toTable, and then forEachBatch");
        }
    }

    private ArrowGroupBy and(AggregateColumn aggregate) {
        return new ArrowGroupBy(
                input,
                keys,
                Stream.concat(aggregates.stream(), Stream.of(aggregate)).toList(),
                workspace);
    }

    private ArrowGroupBy statistic(
            String name, int degree, String column, BiFunction<GroupBy, Column, GroupBy> function) {
        return and(AggregateColumn.statistic(
                name, degree, List.of(input.column(column)), (groups, x, _) -> function.apply(groups, x)));
    }

    private ArrowGroupBy withLast(String verb, UnaryOperator<AggregateColumn> change) {
        if (aggregates.isEmpty()) {
            throw new IllegalStateException("there is no aggregate to " + verb + " yet; add one first");
        }
        return new ArrowGroupBy(input, keys, aggregates.subList(0, aggregates.size() - 1), workspace)
                .and(change.apply(aggregates.getLast()));
    }

    private Grouping grouping(Call call) {
        return new Grouping(input, keys, aggregates, call);
    }

    @Override
    public String toString() {
        return "groups of " + input.size() + " rows by " + keys + ", for "
                + aggregates.stream().map(AggregateColumn::name).toList();
    }
}

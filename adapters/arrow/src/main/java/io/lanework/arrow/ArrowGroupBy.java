package io.lanework.arrow;

import io.lanework.arrow.internal.array.BatchOverflow;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.operator.AggregateColumn;
import io.lanework.arrow.internal.operator.Grouping;
import io.lanework.arrow.internal.table.Projection;
import io.lanework.arrow.internal.table.Relation;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.kernels.Workspace;
import io.lanework.sort.SortOrder;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * An immutable description of SQL's {@code GROUP BY} on an {@link ArrowTable} or a join. Each method that changes it returns a new one.
 *
 * <p>The output has a row for each group, in any order. The keys come first, with their own fields, and then the aggregates, under
 * names such as {@code sum(price)}. Aggregates skip nulls, and give null for a group without a value. A column must have a type of {@link
 * ArrowColumns} that its function takes; any other is an {@link IllegalArgumentException}.
 */
public final class ArrowGroupBy {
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

    /**
     * {@return this grouping, with the sum of a column} That of floats is a double, that of decimals or of unsigned longs a decimal of 38 digits,
     * and that of other integers a long. One that overflows makes the run throw {@link ArithmeticException}.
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
        return and(AggregateColumn.average(input.column(column)));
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

    /**
     * {@return this grouping, with another name for its last aggregate}
     *
     * @throws IllegalStateException if it has none
     */
    public ArrowGroupBy as(String name) {
        if (aggregates.isEmpty()) {
            throw new IllegalStateException("there is no aggregate to name yet; call as(name) after one");
        }
        return new ArrowGroupBy(input, keys, aggregates.subList(0, aggregates.size() - 1), workspace)
                .and(aggregates.getLast().named(Objects.requireNonNull(name, "name")));
    }

    /** {@return this grouping, with the threads and the scratch memory of {@code workspace}} */
    public ArrowGroupBy using(Workspace workspace) {
        return new ArrowGroupBy(input, keys, aggregates, Objects.requireNonNull(workspace, "workspace"));
    }

    /** {@return a sort of the groups by an output column: ascending, with nulls last} See {@link #sort(String, SortOrder)}. */
    public ArrowSort sort(String key) {
        return sort(key, SortOrder.ASCENDING);
    }

    /** {@return a sort of the groups by an output column, on the same workspace} This runs the grouping, and keeps its aggregates in native memory. */
    public ArrowSort sort(String key, SortOrder order) {
        try (Call call = Call.begin(workspace)) {
            return ArrowSort.of(grouping(call).run(), key, order, workspace);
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
            Relation groups = grouping(call).run();
            return new Projection(List.of(groups), call).batch(call.allRows(groups.rows()), allocator);
        } catch (BatchOverflow e) {
            throw e.advise("sort the groups, and use forEachBatch");
        }
    }

    private ArrowGroupBy and(AggregateColumn aggregate) {
        return new ArrowGroupBy(
                input,
                keys,
                Stream.concat(aggregates.stream(), Stream.of(aggregate)).toList(),
                workspace);
    }

    private Grouping grouping(Call call) {
        return new Grouping(input, keys, aggregates, call);
    }

    @Override
    public String toString() {
        return "groups of " + input.rows() + " rows by " + keys + ", for "
                + aggregates.stream().map(AggregateColumn::name).toList();
    }
}

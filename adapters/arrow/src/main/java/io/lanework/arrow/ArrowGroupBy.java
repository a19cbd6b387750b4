package io.lanework.arrow;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.sort.SortOrder;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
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
    private final GroupBy byKeys;
    private final List<AggregateColumn> aggregates;
    private final Workspace workspace;

    private ArrowGroupBy(
            Relation input,
            List<TableColumn> keys,
            GroupBy byKeys,
            List<AggregateColumn> aggregates,
            Workspace workspace) {
        this.input = input;
        this.keys = keys;
        this.byKeys = byKeys;
        this.aggregates = aggregates;
        this.workspace = workspace;
    }

    /** The first aggregate is each group's first row. The keys are taken from there, and so keep their Arrow types. */
    static ArrowGroupBy of(Relation input, List<String> names, Workspace workspace) {
        List<TableColumn> keys = names.stream().map(input::column).toList();
        GroupBy byKeys = GroupBy.on(keys.stream().map(TableColumn::values).toArray(Column[]::new))
                .min(Column.of(IntStream.range(0, input.rows()).toArray()));
        return new ArrowGroupBy(input, keys, byKeys, List.of(), workspace);
    }

    /** {@return this grouping, with the number of each group's rows in a column {@code count}} */
    public ArrowGroupBy count() {
        return and(AggregateColumn.countOfRows());
    }

    /** {@return this grouping, with the number of a column's values that are not null} They may be lists or structs. */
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

    /** {@return this grouping, with the mean of a column of integers, floats or decimals as a double} */
    public ArrowGroupBy average(String column) {
        return and(AggregateColumn.average(input.column(column)));
    }

    /**
     * {@return this grouping, with the least value of a column} It keeps its type; but strings and binaries become large ones, half floats
     * single ones, and unsigned integers wider signed ones. An ordered dictionary must list its values in ascending order.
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
        return new ArrowGroupBy(input, keys, byKeys, aggregates.subList(0, aggregates.size() - 1), workspace)
                .and(aggregates.getLast().named(Objects.requireNonNull(name, "name")));
    }

    /** {@return this grouping, with the threads and the scratch memory of {@code workspace}} */
    public ArrowGroupBy using(Workspace workspace) {
        return new ArrowGroupBy(input, keys, byKeys, aggregates, Objects.requireNonNull(workspace, "workspace"));
    }

    /** {@return a sort of the groups by an output column: ascending, with nulls last} See {@link #sort(String, SortOrder)}. */
    public ArrowSort sort(String key) {
        return sort(key, SortOrder.ASCENDING);
    }

    /** {@return a sort of the groups by an output column, on the same workspace} This runs the grouping, and keeps its aggregates in native memory. */
    public ArrowSort sort(String key, SortOrder order) {
        return ArrowSort.of(relation(), key, order, workspace);
    }

    /** {@return the strategy and its reason, as text whose form may change} */
    public String explain() {
        return groupBy().explain();
    }

    /** {@return all groups as one batch, which the caller must close} */
    public VectorSchemaRoot run(BufferAllocator allocator) {
        Objects.requireNonNull(allocator, "allocator");
        Relation groups = relation();
        MemorySegment all =
                MemorySegment.ofArray(IntStream.range(0, groups.rows()).toArray());
        return new Projection(List.of(groups)).batch(List.of(all), allocator, workspace);
    }

    private ArrowGroupBy and(AggregateColumn aggregate) {
        return new ArrowGroupBy(
                input,
                keys,
                byKeys,
                Stream.concat(aggregates.stream(), Stream.of(aggregate)).toList(),
                workspace);
    }

    private GroupBy groupBy() {
        GroupBy groupBy = byKeys.using(workspace);
        for (AggregateColumn aggregate : aggregates) {
            groupBy = aggregate.function().apply(groupBy);
        }
        return groupBy;
    }

    private Relation relation() {
        try (GroupResult groups = groupBy().run()) {
            MemorySegment firstRows = groups.column(keys.size()).values();
            List<TableColumn> columns = new ArrayList<>(new Projection(List.of(input.withColumns(keys)))
                    .relation(List.of(firstRows))
                    .columns());
            for (AggregateColumn aggregate : aggregates) {
                columns.add(aggregate.toColumn(groups.column(columns.size() + 1)));
            }
            return new Relation(columns, groups.size(), input.metadata());
        }
    }

    @Override
    public String toString() {
        return "groups of " + input.rows() + " rows by " + keys + ", for "
                + aggregates.stream().map(AggregateColumn::name).toList();
    }
}

package io.lanework.aggregate.internal;

import io.lanework.aggregate.internal.function.AggregateFunction;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the caller has asked for.
 *
 * @param rows those of every column, or -1 while none is named
 */
public record GroupSpec(List<ColumnData> keys, List<Aggregate> aggregates, List<ColumnData> restrictions, int rows) {
    /** @param filters a row counts for this aggregate only if all are true */
    record Aggregate(AggregateFunction<?> function, List<ColumnData> columns, List<ColumnData> filters) {
        @Override
        public String toString() {
            String types = columns.stream().map(column -> column.type().name()).collect(Collectors.joining(", "));
            return function + "(" + (columns.isEmpty() ? "*" : types) + ")" + (filters.isEmpty() ? "" : " filtered");
        }
    }

    public static GroupSpec on(List<Column> keys) {
        GroupSpec spec = new GroupSpec(List.of(), List.of(), List.of(), -1);
        for (Column key : keys) {
            Objects.requireNonNull(key, "a key");
            spec = new GroupSpec(
                    concat(spec.keys, List.of((ColumnData) key)), List.of(), List.of(), spec.rowsWith(key));
        }
        return spec;
    }

    public GroupSpec and(AggregateFunction<?> function, Column... columns) {
        GroupSpec sized = this;
        List<ColumnData> inputs = new ArrayList<>();
        for (Column column : columns) {
            function.check(Objects.requireNonNull(column, "column").type());
            sized = new GroupSpec(keys, aggregates, restrictions, sized.rowsWith(column));
            inputs.add((ColumnData) column);
        }
        Aggregate added = new Aggregate(function, inputs, List.of());
        return new GroupSpec(keys, concat(aggregates, List.of(added)), restrictions, sized.rows);
    }

    /** Gives the last aggregate a filter. */
    public GroupSpec filter(Column condition) {
        if (aggregates.isEmpty()) {
            throw new IllegalStateException(
                    "there is no aggregate to filter; name one first, or use restrict for all rows");
        }
        ColumnData filter = checked(condition);
        Aggregate last = aggregates.getLast();
        List<Aggregate> changed = new ArrayList<>(aggregates);
        changed.set(
                changed.size() - 1, new Aggregate(last.function, last.columns, concat(last.filters, List.of(filter))));
        return new GroupSpec(keys, changed, restrictions, filter.size());
    }

    public GroupSpec restrict(Column condition) {
        return new GroupSpec(keys, aggregates, concat(restrictions, List.of(checked(condition))), condition.size());
    }

    private ColumnData checked(Column condition) {
        return ColumnData.condition(
                "condition",
                condition,
                rows < 0 ? Objects.requireNonNull(condition, "condition").size() : rows);
    }

    private int rowsWith(Column column) {
        if (rows >= 0 && column.size() != rows) {
            throw new IllegalArgumentException(
                    "a column has " + column.size() + " rows, but the first has " + rows + "; slice them to one size");
        }
        return column.size();
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    @Override
    public String toString() {
        return "group " + Math.max(0, rows) + (restrictions.isEmpty() ? "" : " restricted") + " rows by "
                + keys.stream().map(ColumnData::type).toList() + ", for " + aggregates;
    }
}

package io.lanework.aggregate.internal;

import io.lanework.aggregate.internal.function.AggregateFunction;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the caller has asked for.
 *
 * @param rows those of every column, or -1 while none is named
 */
public record GroupSpec(List<ColumnData> keys, List<Aggregate> aggregates, List<ColumnData> restrictions, int rows) {
    /** @param column null for a count of rows */
    record Aggregate(AggregateFunction function, @Nullable ColumnData column) {
        @Override
        public String toString() {
            return function + "(" + (column == null ? "*" : column.type()) + ")";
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

    public GroupSpec and(AggregateFunction function, @Nullable Column column) {
        if (column != null) {
            function.check(column.type());
        }
        return new GroupSpec(
                keys,
                concat(aggregates, List.of(new Aggregate(function, (ColumnData) column))),
                restrictions,
                column == null ? rows : rowsWith(column));
    }

    public GroupSpec restrict(Column condition) {
        int size = rows < 0 ? Objects.requireNonNull(condition, "condition").size() : rows;
        return new GroupSpec(
                keys,
                aggregates,
                concat(restrictions, List.of(ColumnData.condition("condition", condition, size))),
                size);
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

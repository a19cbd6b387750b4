package io.lanework.sort;

import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.sort.internal.rows.SortColumn;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An immutable order of rows: by one column, then among its ties by the next. Columns may be of any type.
 *
 * {@snippet :
 * int[] rows = Sorts.argsort(OrderBy.of(country).then(revenue, SortOrder.DESCENDING.nullsFirst()));
 * }
 */
public final class OrderBy {
    private final List<SortColumn> criteria;
    private final List<SortOrder> orders;

    private OrderBy(List<SortColumn> criteria, List<SortOrder> orders) {
        this.criteria = criteria;
        this.orders = orders;
    }

    /** {@return the ascending order of {@code column}, with nulls last} */
    public static OrderBy of(Column column) {
        return of(column, SortOrder.ASCENDING);
    }

    /** {@return the given order of {@code column}} */
    public static OrderBy of(Column column, SortOrder order) {
        return new OrderBy(List.of(), List.of()).then(column, order);
    }

    /** {@return this order, with its ties broken by {@code column}: ascending, with nulls last} */
    public OrderBy then(Column column) {
        return then(column, SortOrder.ASCENDING);
    }

    /**
     * {@return this order, with its ties broken by the given order of {@code column}}
     *
     * @throws IllegalArgumentException if the column's size is not that of the others
     */
    public OrderBy then(Column column, SortOrder order) {
        Objects.requireNonNull(column, "column");
        if (!criteria.isEmpty() && column.size() != size()) {
            throw new IllegalArgumentException("column has " + column.size() + " rows, but the first column has "
                    + size() + "; slice them to the same rows");
        }
        SortColumn criterion = SortOrder.checked(order, column.type()).on((ColumnData) column);
        return new OrderBy(append(criteria, criterion), append(orders, order));
    }

    private static <T> List<T> append(List<T> list, T last) {
        List<T> longer = new ArrayList<>(list);
        longer.add(last);
        return List.copyOf(longer);
    }

    /** {@return the number of rows} */
    public int size() {
        return criteria.getFirst().column().size();
    }

    /** Checks that all workers can read the columns, and that writing {@code rows} leaves them alone. */
    List<SortColumn> open(MemorySegment rows, Operation operation) {
        List<SortColumn> open = new ArrayList<>();
        for (int i = 0; i < criteria.size(); i++) {
            ColumnData column = ColumnData.open("column " + i, criteria.get(i).column(), operation);
            column.checkApart("column " + i, "rows", rows);
            open.add(orders.get(i).on(column));
        }
        return open;
    }

    @Override
    public String toString() {
        return IntStream.range(0, criteria.size())
                .mapToObj(i -> criteria.get(i).column().type() + " " + orders.get(i))
                .collect(Collectors.joining(", then ", size() + " rows by ", ""));
    }
}

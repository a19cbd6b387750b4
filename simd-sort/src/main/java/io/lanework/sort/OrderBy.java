package io.lanework.sort;

import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.sort.internal.rows.RowOrder;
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
    private final List<ColumnData> restrictions;

    private OrderBy(List<SortColumn> criteria, List<SortOrder> orders, List<ColumnData> restrictions) {
        this.restrictions = restrictions;
        this.criteria = criteria;
        this.orders = orders;
    }

    /** {@return the ascending order of {@code column}, with nulls last} */
    public static OrderBy of(Column column) {
        return of(column, SortOrder.ASCENDING);
    }

    /** {@return the given order of {@code column}} */
    public static OrderBy of(Column column, SortOrder order) {
        return new OrderBy(List.of(), List.of(), List.of()).then(column, order);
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
        return new OrderBy(append(criteria, criterion), append(orders, order), restrictions);
    }

    /**
     * {@return this order, of only the rows for which a boolean column is true} They keep their ids. After several calls, a row must
     * pass all.
     *
     * @throws IllegalArgumentException unless {@code condition} is a boolean column of the same size, as from {@link io.lanework.kernels.Predicates}
     */
    public OrderBy restrict(Column condition) {
        return new OrderBy(
                criteria, orders, append(restrictions, ColumnData.condition("condition", condition, size())));
    }

    private static <T> List<T> append(List<T> list, T last) {
        List<T> longer = new ArrayList<>(list);
        longer.add(last);
        return List.copyOf(longer);
    }

    /** {@return the number of rows in each column} */
    public int size() {
        return criteria.getFirst().column().size();
    }

    /** The columns as the caller gave them. */
    List<SortColumn> criteria() {
        return criteria;
    }

    boolean isRestricted() {
        return !restrictions.isEmpty();
    }

    /** Checks that writing {@code rows} leaves the columns alone. */
    void checkApart(MemorySegment rows) {
        for (int i = 0; i < criteria.size(); i++) {
            criteria.get(i).column().checkApart("column " + i, "rows", rows);
        }
        restrictions.forEach(condition -> condition.checkApart("condition", "rows", rows));
    }

    /** Checks that all workers can read the columns. */
    RowOrder open(Operation operation) {
        List<SortColumn> open = new ArrayList<>();
        for (int i = 0; i < criteria.size(); i++) {
            ColumnData column =
                    ColumnData.openEncoded("column " + i, criteria.get(i).column(), operation);
            open.add(criteria.get(i).on(column));
        }
        List<Bitmap> conditions = new ArrayList<>();
        for (ColumnData condition : restrictions) {
            conditions.addAll(ColumnData.open("condition", condition, operation).trueRows());
        }
        return RowOrder.of(
                open, conditions.isEmpty() ? null : Bitmap.intersection(conditions, size(), operation), operation);
    }

    @Override
    public String toString() {
        return IntStream.range(0, criteria.size())
                .mapToObj(i -> criteria.get(i).column().type() + " " + orders.get(i))
                .collect(Collectors.joining(", then ", size() + " rows by ", isRestricted() ? ", restricted" : ""));
    }
}

package io.lanework.sort;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.key.KeyEncoding;
import io.lanework.sort.internal.rows.SortColumn;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An immutable order of values, such as {@code SortOrder.DESCENDING.unsigned().nullsFirst()}.
 *
 * <p>Integers are signed unless {@link #unsigned} says otherwise. Byte strings compare by their unsigned bytes, which
 * for UTF-8 is the order of code points, and a prefix is less than the whole. All NaNs tie, above positive infinity.
 */
public final class SortOrder {
    /** The least value first, and nulls last. */
    public static final SortOrder ASCENDING = new SortOrder(false, false, false, false);

    /** The greatest value first, and nulls last. */
    public static final SortOrder DESCENDING = new SortOrder(true, false, false, false);

    private final boolean descending;
    private final boolean unsigned;
    private final boolean nullsFirst;
    private final boolean zerosApart;

    private SortOrder(boolean descending, boolean unsigned, boolean nullsFirst, boolean zerosApart) {
        this.descending = descending;
        this.unsigned = unsigned;
        this.nullsFirst = nullsFirst;
        this.zerosApart = zerosApart;
    }

    /** {@return this order, with integers read as unsigned} Floating-point keys refuse such an order. */
    public SortOrder unsigned() {
        return new SortOrder(descending, true, nullsFirst, zerosApart);
    }

    /** {@return this order, with nulls before all values, whatever the direction} */
    public SortOrder nullsFirst() {
        return new SortOrder(descending, unsigned, true, zerosApart);
    }

    /**
     * {@return this order, with {@code -0.0} less than {@code 0.0} in an {@link OrderBy}} There the two tie by default,
     * as they do in a join. Sorts and merges of {@link Entries} always tell them apart.
     */
    public SortOrder zerosApart() {
        return new SortOrder(descending, unsigned, nullsFirst, true);
    }

    static SortOrder checked(SortOrder order, ColumnType type) {
        if (Objects.requireNonNull(order, "order").unsigned
                && (type == ColumnType.FLOAT || type == ColumnType.DOUBLE)) {
            throw new IllegalArgumentException(
                    "order is " + order + ", but " + type + " keys have no unsigned order; leave out unsigned()");
        }
        return order;
    }

    static KeyEncoding code(SortOrder order, ColumnType type) {
        return KeyEncoding.of(type, checked(order, type).unsigned, order.descending);
    }

    SortColumn on(ColumnData column) {
        return new SortColumn(column, descending, unsigned, nullsFirst, zerosApart);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SortOrder order
                && descending == order.descending
                && unsigned == order.unsigned
                && nullsFirst == order.nullsFirst
                && zerosApart == order.zerosApart;
    }

    @Override
    public int hashCode() {
        return Objects.hash(descending, unsigned, nullsFirst, zerosApart);
    }

    @Override
    public String toString() {
        return (descending ? "descending" : "ascending")
                + (unsigned ? " unsigned" : "")
                + (nullsFirst ? " nulls first" : "")
                + (zerosApart ? " zeros apart" : "");
    }
}

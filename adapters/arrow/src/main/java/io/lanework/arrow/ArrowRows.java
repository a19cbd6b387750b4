package io.lanework.arrow;

import io.lanework.joins.Comparison;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.sort.SortOrder;
import java.util.List;
import java.util.Objects;

/**
 * Rows with named columns, from which a chain goes on: a table, or the output of a join, a grouping or a sort.
 *
 * {@snippet :
 * ArrowTable best = trips.groupBy("station").sum("fare").as("revenue")
 *         .filter("revenue", Comparison.GREATER, 0)
 *         .join(stations, "station", "id")
 *         .sort("revenue", SortOrder.DESCENDING)
 *         .limit(10)
 *         .select("name", "revenue");
 * }
 *
 * <p>Each step first runs the operator that it follows, as {@link #toTable} does, and inherits its {@link Workspace}.
 */
public abstract sealed class ArrowRows permits ArrowTable, ArrowJoin, ArrowGroupBy, ArrowSort {
    ArrowRows() {}

    /**
     * {@return these rows as a table, which needs no closing} That of a join or a sort is row ids on the heap, so columns are gathered only once,
     * at the end of the chain, and the input must last until then. That of a grouping has a copy of the groups, which the garbage collector frees.
     *
     * @throws IllegalArgumentException if there are 2<sup>31</sup> rows or more
     */
    public abstract ArrowTable toTable();

    /**
     * {@return the rows in which a column compares so with a constant, in their order} A null fails. The constant is rounded to the type of a
     * float column, and an ordered dictionary compares in its order. After a grouping, this is SQL's {@code HAVING}.
     *
     * @param constant a {@code Number} for integers, floats and decimals; a {@code String}, {@code byte[]}, {@code UUID} or {@code Boolean}; a
     *     {@code LocalDate}, {@code LocalTime} or {@code Duration}; for a timestamp, an {@code Instant} if it has a zone and else a {@code LocalDateTime}
     * @throws IllegalArgumentException if the constant does not suit the column, or an ordered dictionary leaves its place in the order open
     */
    public final ArrowTable filter(String column, Comparison comparison, Object constant) {
        return toTable().filtered(column, comparison, constant);
    }

    /**
     * {@return these rows with only the given columns, in that order} No value is copied.
     *
     * @throws IllegalArgumentException if there is no name, one is given twice, or not exactly one column has it
     */
    public final ArrowTable select(String... columns) {
        List<String> names = List.of(columns);
        ArrowTable all = toTable();
        return all.with(all.relation.select(names));
    }

    /**
     * {@return the first {@code count} rows, or all if they are fewer} A sort finds only those. A join or a grouping runs to its end, and unless
     * it was asked for an order, any of its rows may be first.
     *
     * @throws IllegalArgumentException if {@code count} is negative
     */
    public final ArrowTable limit(int count) {
        return first((int) Arguments.inRange("count", count, 0, Integer.MAX_VALUE));
    }

    ArrowTable first(int count) {
        ArrowTable all = toTable();
        return all.with(all.relation.first(count));
    }

    /**
     * {@return an inner join of these rows, on the left, with others} Nulls match nothing.
     *
     * @throws IllegalArgumentException as {@link ArrowJoin#and} does
     */
    public final ArrowJoin join(ArrowRows right, String leftKey, String rightKey) {
        return joinWithoutKeys(right).and(leftKey, rightKey);
    }

    /**
     * {@return an inner join of these rows, on the left, with others, in which only {@link ArrowJoin#where} and {@link ArrowJoin#asOf} decide
     * who are partners} It needs at least one comparison of two columns before it runs.
     */
    public final ArrowJoin joinWithoutKeys(ArrowRows right) {
        Objects.requireNonNull(right, "right");
        ArrowTable left = toTable();
        return ArrowJoin.withoutKeys(left.relation, right.toTable().relation, left.workspace);
    }

    /**
     * {@return the groups of these rows by some columns, or by none}
     *
     * @throws IllegalArgumentException as {@link ArrowTable#view} does
     */
    public final ArrowGroupBy groupBy(String... keys) {
        ArrowTable input = toTable();
        return ArrowGroupBy.of(input.relation, List.of(keys), input.workspace);
    }

    /** {@return a stable sort of these rows by a column: ascending, with nulls last} */
    public final ArrowSort sort(String key) {
        return sort(key, SortOrder.ASCENDING);
    }

    /** {@return a stable sort of these rows by a column} Unsigned integers sort as such, and an ordered dictionary's values as it lists them. */
    public final ArrowSort sort(String key, SortOrder order) {
        ArrowTable input = toTable();
        return ArrowSort.of(input.relation, key, order, input.workspace);
    }
}

package io.lanework.arrow.internal.operator;

import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.Relation;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import io.lanework.kernels.Column;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * The times of an as-of join.
 *
 * @param tolerance a {@code Long} in the unit of the columns, or a {@code Double} for floats; null for none
 */
public record AsOfTimes(
        OperandPair times, Comparison comparison, @Nullable Number tolerance) {
    public AsOfTimes {
        // Describing a join of no rows checks the comparison and the tolerance.
        Column none = Column.empty(times.left().columnType());
        var _ = addTo(Join.withoutKeys(), List.of(none, none), comparison, tolerance);
    }

    /** Takes a number or a duration. Times are whole units apart, so any fraction of one is dropped. */
    public AsOfTimes within(Object distance, Call call) {
        TableColumn column = times.left();
        if (times.sharedOrder(call).filter(order -> !order.ascends).isPresent()) {
            throw new IllegalArgumentException("column " + column
                    + " has the order of a dictionary, in which values have no distance; leave out the tolerance");
        }
        ArrowType type = column.keyType();
        return new AsOfTimes(times, comparison, column.reading(() -> switch (type) {
            case ArrowType.FloatingPoint _ ->
                (Number) StoredConstants.as(Number.class, distance).doubleValue();
            case ArrowType.Int _ -> wholeUnits(StoredConstants.unscaled(StoredConstants.as(Number.class, distance), 0));
            case ArrowType.Decimal _ -> wholeUnits((Number) StoredConstants.of(distance, type));
            case ArrowType.Date _, ArrowType.Time _, ArrowType.Timestamp _, ArrowType.Duration _ ->
                wholeUnits(StoredConstants.inUnitOf(type, StoredConstants.as(Duration.class, distance)));
            default -> throw new IllegalArgumentException("its values have no distance; leave out the tolerance");
        }));
    }

    private static Number wholeUnits(Number distance) {
        if (distance instanceof BigDecimal exact
                && exact.signum() >= 0
                && exact.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) <= 0) {
            return exact.longValue();
        }
        throw new IllegalArgumentException(
                "the tolerance is " + distance + " of its units, but must be from 0 to " + Long.MAX_VALUE);
    }

    /** Makes a join of two relations an as-of join. A tolerance needs the values themselves, and not their ranks. */
    public Join addTo(Join join, Relation left, Relation right, Call call) {
        OperandPair pair = times.in(left, right);
        return addTo(
                join, tolerance == null ? pair.columns(true, call) : pair.byValue(true, call), comparison, tolerance);
    }

    private static Join addTo(Join join, List<Column> columns, Comparison comparison, @Nullable Number tolerance) {
        Join asOf = join.asOf(columns.getFirst(), comparison, columns.getLast());
        return tolerance == null
                ? asOf
                : tolerance instanceof Long units ? asOf.tolerance(units) : asOf.tolerance(tolerance.doubleValue());
    }
}

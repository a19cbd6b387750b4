package io.lanework.arrow;

import io.lanework.joins.Comparison;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Compares a column with a Java value, which it first puts in the column's own unit. */
final class ConstantFilter {
    private static final long MILLIS_PER_DAY = Duration.ofDays(1).toMillis();

    private ConstantFilter() {}

    static Column test(TableColumn column, Comparison comparison, Object constant) {
        TypedOperand operand = TypedOperand.of(column);
        Predicates is = Predicates.into(KeyConversions.HEAP);
        return column.reading(() -> {
            if (comparison != Comparison.EQUAL && comparison != Comparison.NOT_EQUAL) {
                operand.checkValueOrder();
            }
            Column values = operand.signed();
            Object stored = asStored(constant, operand.type().orElseThrow());
            return switch (comparison) {
                case EQUAL -> is.equal(values, stored);
                case NOT_EQUAL -> is.notEqual(values, stored);
                case LESS -> is.less(values, stored);
                case LESS_OR_EQUAL -> is.lessOrEqual(values, stored);
                case GREATER -> is.greater(values, stored);
                case GREATER_OR_EQUAL -> is.greaterOrEqual(values, stored);
            };
        });
    }

    private static Object asStored(Object constant, ArrowType type) {
        return switch (type) {
            case ArrowType.Decimal decimal
            when constant instanceof Number number && Double.isFinite(number.doubleValue()) ->
                new BigDecimal(number.toString()).scaleByPowerOfTen(decimal.getScale());
            case ArrowType.Date date ->
                BigDecimal.valueOf(as(LocalDate.class, constant).toEpochDay())
                        .multiply(BigDecimal.valueOf(date.getUnit() == DateUnit.DAY ? 1 : MILLIS_PER_DAY));
            case ArrowType.Time time ->
                in(
                        time.getUnit(),
                        Duration.ofNanos(as(LocalTime.class, constant).toNanoOfDay()));
            case ArrowType.Duration duration -> in(duration.getUnit(), as(Duration.class, constant));
            case ArrowType.Timestamp time ->
                in(
                        time.getUnit(),
                        Duration.between(
                                Instant.EPOCH,
                                TypedOperand.hasZone(time)
                                        ? as(Instant.class, constant)
                                        : as(LocalDateTime.class, constant).toInstant(ZoneOffset.UTC)));
            default ->
                constant instanceof UUID id
                        ? ByteBuffer.allocate(16)
                                .putLong(id.getMostSignificantBits())
                                .putLong(id.getLeastSignificantBits())
                                .array()
                        : constant;
        };
    }

    private static <T> T as(Class<T> wanted, Object constant) {
        if (!wanted.isInstance(constant)) {
            throw new IllegalArgumentException(
                    "the constant is a " + constant.getClass().getSimpleName() + "; pass a " + wanted.getSimpleName());
        }
        return wanted.cast(constant);
    }

    private static BigDecimal in(TimeUnit unit, Duration time) {
        int digits = switch (unit) {
            case SECOND -> 0;
            case MILLISECOND -> 3;
            case MICROSECOND -> 6;
            case NANOSECOND -> 9;
        };
        return BigDecimal.valueOf(time.toSeconds())
                .add(BigDecimal.valueOf(time.toNanosPart(), 9))
                .scaleByPowerOfTen(digits);
    }
}

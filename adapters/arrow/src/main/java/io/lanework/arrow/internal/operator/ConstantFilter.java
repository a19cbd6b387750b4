package io.lanework.arrow.internal.operator;

import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.PhysicalLayout;
import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.key.KeyTypes;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.joins.Comparison;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.UUID;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Compares a column with a Java value, which it first puts in the column's own unit. */
public final class ConstantFilter {
    private static final long MILLIS_PER_DAY = Duration.ofDays(1).toMillis();
    private static final int UUID_BYTES = 16;

    private ConstantFilter() {}

    /** Runs one of the tests of {@code is}. */
    public static Column test(TableColumn column, Comparison comparison, Object constant, Predicates is, Call call) {
        ArrowType type = column.keyType();
        Object stored = column.reading(() -> asStored(constant, type));
        Optional<DictionaryOrder> order =
                OperandPair.needsOrder(comparison) ? column.orderAround(stored, call) : Optional.empty();
        Column values = order.map(ranked -> column.ranks(ranked, call)).orElseGet(() -> column.values(call));
        return column.reading(
                () -> compare(values, comparison, order.isEmpty() ? stored : placeOf(stored, order.get(), call), is));
    }

    private static Object placeOf(Object constant, DictionaryOrder order, Call call) {
        return order.placeOf(constant, call)
                .orElseThrow(() -> new IllegalArgumentException(
                        "its ordered dictionary lacks the constant, which so has no place in the order;"
                                + " compare it with one of the dictionary's values"));
    }

    private static Column compare(Column values, Comparison comparison, Object constant, Predicates is) {
        return switch (comparison) {
            case EQUAL -> is.equal(values, constant);
            case NOT_EQUAL -> is.notEqual(values, constant);
            case LESS -> is.less(values, constant);
            case LESS_OR_EQUAL -> is.lessOrEqual(values, constant);
            case GREATER -> is.greater(values, constant);
            case GREATER_OR_EQUAL -> is.greaterOrEqual(values, constant);
        };
    }

    private static Object asStored(Object constant, ArrowType type) {
        return switch (type) {
            case ArrowType.Bool _ -> as(Boolean.class, constant);
            case ArrowType.FloatingPoint _
            when KeyTypes.isHalfFloat(type) ->
                nearestHalf(as(Number.class, constant).doubleValue());
            case ArrowType.Int _, ArrowType.FloatingPoint _ -> as(Number.class, constant);
            case ArrowType.Decimal decimal -> unscaled(as(Number.class, constant), decimal.getScale());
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
                                Fields.hasZone(time)
                                        ? as(Instant.class, constant)
                                        : as(LocalDateTime.class, constant).toInstant(ZoneOffset.UTC)));
            default -> constant instanceof byte[] ? constant : asString(constant, type);
        };
    }

    /**
     * Rounding to a float and then to a half could round twice the same way. So the float is rounded to odd: if it is not exact, its
     * last bit is set, and it is never mistaken for a tie between two halves.
     */
    private static float nearestHalf(double value) {
        float single = (float) value;
        if (Double.isFinite(value) && single != value && (Float.floatToRawIntBits(single) & 1) == 0) {
            single = Math.nextAfter(single, value);
        }
        return Float.float16ToFloat(Float.floatToFloat16(single));
    }

    /** A float stands for the decimal that it prints as. An infinity or a NaN stays as it is. */
    private static Number unscaled(Number number, int scale) {
        return number instanceof BigDecimal || number instanceof BigInteger || Double.isFinite(number.doubleValue())
                ? new BigDecimal(number.toString()).scaleByPowerOfTen(scale)
                : number;
    }

    /** The text of a UUID is never its bytes, so neither stands for the other. */
    private static Object asString(Object constant, ArrowType type) {
        boolean mayHoldUuids = KeyTypes.isBytes(type)
                && (PhysicalLayout.of(type) != PhysicalLayout.FIXED || PhysicalLayout.width(type) == UUID_BYTES);
        if (KeyTypes.isUuid(type) || (mayHoldUuids && constant instanceof UUID)) {
            UUID id = as(UUID.class, constant);
            return ByteBuffer.allocate(UUID_BYTES)
                    .putLong(id.getMostSignificantBits())
                    .putLong(id.getLeastSignificantBits())
                    .array();
        }
        return KeyTypes.isText(type) || constant instanceof String
                ? as(String.class, constant)
                : as(byte[].class, constant);
    }

    private static <T> T as(Class<T> wanted, Object constant) {
        if (!wanted.isInstance(constant)) {
            throw new IllegalArgumentException("the constant has the type "
                    + constant.getClass().getSimpleName() + "; pass one of type " + wanted.getSimpleName());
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

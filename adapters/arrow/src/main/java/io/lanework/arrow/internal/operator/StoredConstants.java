package io.lanework.arrow.internal.operator;

import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.PhysicalLayout;
import io.lanework.arrow.internal.key.KeyTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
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

/** Puts a Java value in the unit in which a column stores its own. */
final class StoredConstants {

    private static final int UUID_BYTES = 16;

    private StoredConstants() {}

    static Object of(Object constant, ArrowType type) {
        return switch (type) {
            case ArrowType.Bool _ -> as(Boolean.class, constant);
            case ArrowType.FloatingPoint _
            when KeyTypes.isHalfFloat(type) ->
                nearestHalf(as(Number.class, constant).doubleValue());
            case ArrowType.Int _, ArrowType.FloatingPoint _ -> as(Number.class, constant);
            case ArrowType.Decimal decimal -> unscaled(as(Number.class, constant), decimal.getScale());
            case ArrowType.Date _ ->
                inUnitOf(type, Duration.ofDays(as(LocalDate.class, constant).toEpochDay()));
            case ArrowType.Time _ ->
                inUnitOf(type, Duration.ofNanos(as(LocalTime.class, constant).toNanoOfDay()));
            case ArrowType.Duration _ -> inUnitOf(type, as(Duration.class, constant));
            case ArrowType.Timestamp time -> {
                Instant instant = Fields.hasZone(time)
                        ? as(Instant.class, constant)
                        : as(LocalDateTime.class, constant).toInstant(ZoneOffset.UTC);
                yield inUnitOf(type, Duration.between(Instant.EPOCH, instant));
            }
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
    static Number unscaled(Number number, int scale) {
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

    static <T> T as(Class<T> wanted, Object constant) {
        if (!wanted.isInstance(constant)) {
            throw new IllegalArgumentException("the constant has the type "
                    + constant.getClass().getSimpleName() + "; pass one of type " + wanted.getSimpleName());
        }
        return wanted.cast(constant);
    }

    /** A length of time in the unit of a date, a time, a timestamp or a duration. Days are whole ones. */
    static BigDecimal inUnitOf(ArrowType type, Duration time) {
        return switch (type) {
            case ArrowType.Date date
            when date.getUnit() == DateUnit.DAY ->
                BigDecimal.valueOf(
                        Math.floorDiv(time.toSeconds(), Duration.ofDays(1).toSeconds()));
            case ArrowType.Date _ -> in(TimeUnit.MILLISECOND, time);
            case ArrowType.Time own -> in(own.getUnit(), time);
            case ArrowType.Timestamp own -> in(own.getUnit(), time);
            default -> in(((ArrowType.Duration) type).getUnit(), time);
        };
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

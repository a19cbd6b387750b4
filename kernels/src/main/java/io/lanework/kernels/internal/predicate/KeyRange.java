package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.Encoder;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.KeyEncoding;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/**
 * The values of a column of numbers from {@code low} to {@code high}, as signed integers: floats by their {@link KeyEncoding}, and
 * booleans as 0 and 1. Every comparison with a constant is a test for such a range, which may be empty or reach past the type.
 */
record KeyRange(BigInteger low, BigInteger high) {
    private static final BigInteger ABOVE_ALL = BigInteger.ONE.shiftLeft(128);
    private static final BigDecimal LIMIT = new BigDecimal(ABOVE_ALL);

    /** The values that equal a constant. There are two zeros and many NaNs; for a fraction among integers, {@code high < low}. */
    static KeyRange equalTo(Object constant, ColumnType type) {
        FloatFormat floats = FloatFormat.of(type);
        return switch (constant) {
            case Boolean truth when type == ColumnType.BOOLEAN -> of(truth ? 1 : 0, truth ? 1 : 0);
            case Number number when floats != null -> ofFloat(number, type, floats);
            case Number number when type != ColumnType.BOOLEAN -> amongIntegers(number);
            default -> throw Constants.mismatch(constant, type);
        };
    }

    private static KeyRange of(long low, long high) {
        return new KeyRange(BigInteger.valueOf(low), BigInteger.valueOf(high));
    }

    private static KeyRange ofFloat(Number number, ColumnType type, FloatFormat format) {
        KeyEncoding code = KeyEncoding.of(type, false, false);
        long bits = bitsOf(number, type);
        if (bits == format.nan()) {
            return of(code.encode(format.infinity()) + 1, format.magnitude());
        }
        return (bits & format.magnitude()) == 0
                ? of(code.encode(~format.magnitude()), code.encode(0))
                : of(code.encode(bits), code.encode(bits));
    }

    /** The bits of a constant once it is rounded to a type of floats. */
    static long bitsOf(Number number, ColumnType type) {
        return type == ColumnType.FLOAT
                ? Float.floatToIntBits(number.floatValue())
                : Double.doubleToLongBits(number.doubleValue());
    }

    /** The one value of this range, if it has just one and that fits in so many bits. */
    Optional<BigInteger> only(int bits) {
        return low.equals(high) && low.bitLength() < bits ? Optional.of(low) : Optional.empty();
    }

    private static KeyRange amongIntegers(Number number) {
        BigDecimal exact = switch (number) {
            case BigDecimal decimal -> decimal;
            case BigInteger integer -> new BigDecimal(integer);
            case Long _, AtomicLong _, LongAdder _, LongAccumulator _ -> BigDecimal.valueOf(number.longValue());
            default ->
                Double.isFinite(number.doubleValue())
                        ? new BigDecimal(number.doubleValue())
                        : number.doubleValue() < 0 ? LIMIT.negate() : LIMIT;
        };
        // Rounding a number with a huge exponent, of either sign, would take as many digits.
        exact = exact.min(LIMIT).max(LIMIT.negate());
        exact = exact.precision() <= exact.scale() ? BigDecimal.valueOf(exact.signum(), 1) : exact;
        return new KeyRange(
                exact.setScale(0, RoundingMode.CEILING).toBigInteger(),
                exact.setScale(0, RoundingMode.FLOOR).toBigInteger());
    }

    /** The values that lie in the given order to those of this range. */
    KeyRange select(RowTest.Order order) {
        return switch (order) {
            case LESS -> new KeyRange(ABOVE_ALL.negate(), low.subtract(BigInteger.ONE));
            case EQUAL -> this;
            case GREATER -> new KeyRange(high.add(BigInteger.ONE), ABOVE_ALL);
        };
    }

    RowTest.Source test(ColumnData column) {
        BigInteger bound = BigInteger.ONE.shiftLeft(Byte.SIZE * column.laneWidth() - 1);
        BigInteger from = low.max(bound.negate());
        BigInteger to = high.min(bound.subtract(BigInteger.ONE));
        if (from.compareTo(to) > 0) {
            return RowTest.Source.NO_ROW;
        }
        return column.type() == ColumnType.INT128
                ? _ -> wideTest(column, from, to)
                : operation -> test(column, from.longValue(), to.longValue(), operation);
    }

    private static RowTest test(ColumnData column, long low, long high, Operation operation) {
        int width = column.laneWidth();
        KeyEncoding code = KeyEncoding.of(column.type(), false, false);
        ColumnWindow in = new ColumnWindow(column, operation);
        MemorySegment keys =
                operation.memory.allocate(code.changesKeys() ? (long) Segments.batch(0, column.size()) * width : 0);
        return (row, picks, count, bits) -> {
            long first = in.read(row, picks, count);
            MemorySegment values = in.memory(picks);
            if (code.changesKeys()) {
                Segments.copy(values, first, keys, 0, count, width);
                Encoder.of(width).pick(count).encode(keys, 0, count, code);
                values = keys;
                first = 0;
            }
            Comparer.of(width).pick(count).within(values, first, count, low, high, bits);
        };
    }

    private static RowTest wideTest(ColumnData column, BigInteger from, BigInteger to) {
        Int128 low = Int128.of(from);
        Int128 high = Int128.of(to);
        KeyBatch batch = new KeyBatch(column.size());
        return (row, picks, count, bits) -> {
            batch.select(row, picks, count);
            ColumnComparer.loadHalves(column, batch);
            Arrays.fill(bits, 0);
            for (int i = 0; i < count; i++) {
                Int128 value = new Int128(batch.values[i], batch.packed[i]);
                bits[i >>> 6] |= (value.compareTo(low) >= 0 && value.compareTo(high) <= 0 ? 1L : 0L) << i;
            }
        };
    }
}

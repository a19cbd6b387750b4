package io.lanework.spark.internal.expression;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Selections;
import io.lanework.spark.internal.batch.Columns;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.BiFunction;
import org.apache.spark.sql.types.DecimalType;

/**
 * Exact arithmetic on decimals, by their unscaled values. Those stay longs while they fit, whatever their precision allows. Each method throws
 * {@link ArithmeticException} if a value outgrows 128 bits.
 *
 * @param values a column or a constant
 * @param digits the most that a value can have
 */
public record Unscaled(Object values, int digits, int scale) {
    /** No long has more. */
    static final int LONG_DIGITS = 19;

    Unscaled(Object values, DecimalType type) {
        this(values, type.precision(), type.scale());
    }

    /** Adds or subtracts. */
    Unscaled combine(BiFunction<Object, Object, Column> operator, Unscaled other) {
        Unscaled left = withScale(Math.max(scale, other.scale));
        Unscaled right = other.withScale(left.scale);
        return new Unscaled(
                exactly(operator, left.values, right.values), Math.max(left.digits, right.digits) + 1, left.scale);
    }

    Unscaled times(Unscaled other) {
        return new Unscaled(product(values, other.values), digits + other.digits, scale + other.scale);
    }

    /** Rounds half up. */
    Unscaled dividedBy(Unscaled divisor, int resultScale) {
        Unscaled left = withScale(Math.max(scale, resultScale + divisor.scale));
        Unscaled right = divisor.withScale(left.scale - resultScale);
        return new Unscaled(exactly(Columns.MATH::divideRounded, left.values, right.values), left.digits, resultScale);
    }

    /** Rounds a column half up, and throws if a value is too large for the type. */
    Column as(DecimalType type) {
        Unscaled rounded = withScale(type.scale());
        Column column = (Column) rounded.values;
        if (rounded.digits > type.precision() && nullIfBeyond(column, type).nullCount() > column.nullCount()) {
            throw new ArithmeticException("a value does not fit in " + type);
        }
        return column;
    }

    /** Makes the values null that have more digits than a type. */
    public static Column nullIfBeyond(Column values, DecimalType type) {
        BigInteger most = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
        Column fits = Columns.IS.between(values, most.negate(), most);
        return Selections.count(fits.values(), 0, fits.size()) == values.size()
                ? values
                : Columns.MATH.ifElse(fits, values, null);
    }

    private Unscaled withScale(int target) {
        int shift = target - scale;
        if (shift == 0) {
            return this;
        }
        Object shifted;
        if (values instanceof Column) {
            Object power = constant(BigInteger.TEN.pow(Math.abs(shift)));
            shifted = shift > 0 ? product(values, power) : exactly(Columns.MATH::divideRounded, values, power);
        } else {
            BigInteger number = values instanceof Long small ? BigInteger.valueOf(small) : (BigInteger) values;
            shifted = constant(new BigDecimal(number, scale)
                    .setScale(target, RoundingMode.HALF_UP)
                    .unscaledValue());
        }
        int carry = shift < 0 ? 1 : 0;
        return new Unscaled(shifted, digits + shift + carry, target);
    }

    static Object constant(BigInteger value) {
        if (value.bitLength() >= 2 * Long.SIZE) {
            throw new ArithmeticException(value + " does not fit in 128 bits");
        }
        return value.bitLength() < Long.SIZE ? (Object) value.longValue() : value;
    }

    private static Column product(Object left, Object right) {
        try {
            return Columns.MATH.multiply(left, right);
        } catch (ArithmeticException tooLong) {
            return Columns.MATH.wideMultiply(left, right);
        }
    }

    private static Column exactly(BiFunction<Object, Object, Column> operator, Object left, Object right) {
        try {
            return operator.apply(left, right);
        } catch (ArithmeticException tooLong) {
            return operator.apply(
                    left instanceof Long small
                            ? BigInteger.valueOf(small)
                            : left instanceof Column column ? Columns.as(ColumnType.INT128, column) : left,
                    right);
        }
    }
}

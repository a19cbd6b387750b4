package io.lanework.kernels.internal.key;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.jit.Bits;
import org.jspecify.annotations.Nullable;

/**
 * The bits of a float or a double, and the one definition of which are equal as keys: all NaNs are, and mostly the two zeros. Raw
 * bits are held in a long, with the sign extended.
 *
 * @param magnitude all bits but the sign; that of a NaN exceeds {@code infinity}
 */
public record FloatFormat(long magnitude, long infinity, long nan) {
    public static final FloatFormat FLOAT = new FloatFormat(Integer.MAX_VALUE, 0x7F80_0000, 0x7FC0_0000);
    public static final FloatFormat DOUBLE = new FloatFormat(Long.MAX_VALUE, 0x7FF0L << 48, 0x7FF8L << 48);

    /** Null for a type that is neither. */
    public static @Nullable FloatFormat of(ColumnType type) {
        return type == ColumnType.FLOAT ? FLOAT : type == ColumnType.DOUBLE ? DOUBLE : null;
    }

    /** Turns every NaN into Java's own and, unless {@code zerosApart}, the negative zero into the positive. It has no branch. */
    public long canonical(long bits, boolean zerosApart) {
        long isNan = Bits.maskIfNegative(infinity - (bits & magnitude));
        long isZero = Bits.maskIfNegative((bits & magnitude) - 1) & (zerosApart ? 0 : -1);
        return (bits & ~(isNan | isZero)) | (nan & isNan);
    }

    /** Replaces raw bits by the {@link #canonical} ones. */
    public void canonicalize(long[] values, int count, boolean zerosApart) {
        for (int i = 0; i < count; i++) {
            values[i] = canonical(values[i], zerosApart);
        }
    }

    /** Replaces raw bits by signed numbers that are equal, and ordered, as the canonical values are. NaN is the greatest. */
    public void toOrdered(long[] values, int count, boolean zerosApart) {
        for (int i = 0; i < count; i++) {
            values[i] = toOrdered(values[i], zerosApart);
        }
    }

    public long toOrdered(long raw, boolean zerosApart) {
        long bits = canonical(raw, zerosApart);
        return bits ^ (Bits.maskIfNegative(bits) & magnitude);
    }
}

package io.lanework.kernels.internal.key;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.jit.Bits;

/**
 * A reversible map from keys in some order to signed integers in ascending order, so that kernels need know no other.
 * For 32-bit keys only the low half of the result counts.
 *
 * @param magnitude the bits to invert in a negative key, which turns sign and magnitude into two's complement
 * @param bias the number of NaNs with the sign set; subtracting it wraps them round to the top, beside the others
 * @param flip the bits to invert last: the sign for unsigned keys, and all for descending order
 */
public record KeyEncoding(long magnitude, long bias, long flip) {
    public static final KeyEncoding NONE = new KeyEncoding(0, 0, 0);

    public static KeyEncoding of(ColumnType type, boolean unsigned, boolean descending) {
        long sign = -1L << (Byte.SIZE * Math.max(1, type.byteSize()) - 1);
        long flip = (unsigned ? sign : 0) ^ (descending ? -1 : 0);
        FloatFormat floats = FloatFormat.of(type);
        return floats == null
                ? new KeyEncoding(0, 0, flip)
                : new KeyEncoding(floats.magnitude(), floats.magnitude() - floats.infinity(), flip);
    }

    /** Takes the raw bits of a key, with their sign extended. */
    public long encode(long key) {
        return ((key ^ (Bits.maskIfNegative(key) & magnitude)) - bias) ^ flip;
    }

    /** Undoes {@link #encode} for a key of {@code width} bytes. */
    public long decode(long key, int width) {
        long folded = (key ^ flip) + bias;
        return folded ^ (Bits.maskIfNegative(width == Integer.BYTES ? (int) folded : folded) & magnitude);
    }

    public boolean changesKeys() {
        return (magnitude | flip) != 0;
    }
}

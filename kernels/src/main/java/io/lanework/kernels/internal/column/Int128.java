package io.lanework.kernels.internal.column;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;

/** A signed 128-bit integer. C2 keeps one that stays within a loop in two registers. */
public record Int128(long low, long high) implements Comparable<Int128> {
    public static Int128 of(BigInteger value) {
        return new Int128(value.longValue(), value.shiftRight(Long.SIZE).longValue());
    }

    /** Reads from any kind of memory. */
    public static Int128 read(MemorySegment values, long index) {
        return new Int128(
                Segments.read(values, Long.BYTES, 16 * index),
                Segments.read(values, Long.BYTES, 16 * index + Long.BYTES));
    }

    public void write(MemorySegment values, long index) {
        values.set(Segments.LONG, 16 * index, low);
        values.set(Segments.LONG, 16 * index + Long.BYTES, high);
    }

    public BigInteger toBigInteger() {
        return BigInteger.valueOf(high)
                .add(BigInteger.valueOf(low >>> 63))
                .shiftLeft(Long.SIZE)
                .add(BigInteger.valueOf(low));
    }

    public double toDouble() {
        return round(false);
    }

    /** The nearest float or double. The leading bits decide that, with one more that tells whether any other is set. */
    public double round(boolean single) {
        int shift = high == Bits.maskIfNegative(low) ? 0 : Bitmap.bitsFor(high ^ Bits.maskIfNegative(high)) + 1;
        long leading = shift == 0 ? low : (high << (Long.SIZE - shift)) | (low >>> 1 >>> (shift - 1));
        leading |= (low & Bitmap.lowBits(shift)) == 0 ? 0 : 1;
        return Math.scalb(single ? (double) (float) leading : (double) leading, shift);
    }

    @Override
    public int compareTo(Int128 other) {
        return high != other.high ? Long.compare(high, other.high) : Long.compareUnsigned(low, other.low);
    }
}

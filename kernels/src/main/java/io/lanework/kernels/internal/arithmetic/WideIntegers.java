package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.jit.Bits;

/**
 * Exact arithmetic on 128-bit integers that lie in arrays, with the low half at an index and the high half after it.
 * Each operator returns whether its result exists and fits.
 */
final class WideIntegers {
    /** Shrinks a quotient of doubles by more than all their rounding can have added. */
    private static final double JUST_BELOW_ONE = 1 - 0x1p-48;

    private enum Wanted {
        QUOTIENT,
        NEAREST,
        REMAINDER
    }

    private WideIntegers() {}

    static boolean isLong(long[] values, int at) {
        return values[at + 1] == Bits.maskIfNegative(values[at]);
    }

    static boolean add(long[] a, long[] b, long[] out, int at) {
        long low = a[at] + b[at];
        long high = a[at + 1] + b[at + 1] + borrow(low, a[at]);
        out[at] = low;
        out[at + 1] = high;
        return ((a[at + 1] ^ high) & (b[at + 1] ^ high)) >= 0;
    }

    static boolean subtract(long[] a, long[] b, long[] out, int at) {
        long high = a[at + 1] - b[at + 1] - borrow(a[at], b[at]);
        out[at] = a[at] - b[at];
        out[at + 1] = high;
        return ((a[at + 1] ^ b[at + 1]) & (a[at + 1] ^ high)) >= 0;
    }

    /** A product below 2<sup>128</sup> in size has overflowed just if its sign is wrong, and doubles tell both. */
    static boolean multiply(long[] a, long[] b, long[] out, int at) {
        out[at] = a[at] * b[at];
        if (isLong(a, at) && isLong(b, at)) {
            out[at + 1] = Math.multiplyHigh(a[at], b[at]);
            return true;
        }
        out[at + 1] = highOfProduct(a[at], a[at + 1], b[at], b[at + 1]);
        double estimate = estimate(a[at], a[at + 1]) * estimate(b[at], b[at + 1]);
        return Math.abs(estimate) < 0x1.8p127 && (estimate < 0) == (out[at + 1] < 0);
    }

    /** Multiplies whole arrays of longs, which always fits. */
    static void multiplyLongs(long[] a, long[] b, long[] out, int count) {
        for (int i = 0; i < count; i++) {
            long x = a[i];
            long y = b[i];
            out[2 * i] = x * y;
            out[2 * i + 1] = Math.multiplyHigh(x, y);
        }
    }

    static boolean divide(long[] a, long[] b, long[] out, int at) {
        return divide(a, b, out, at, Wanted.QUOTIENT);
    }

    static boolean divideRounded(long[] a, long[] b, long[] out, int at) {
        return divide(a, b, out, at, Wanted.NEAREST);
    }

    /** Turns the quotient of two longs, rounded toward zero, into the nearest one. The magnitudes are unsigned. */
    static long rounded(long quotient, long dividend, long divisor) {
        long roundsAway = 1 - borrow(2 * Math.abs(dividend - quotient * divisor), Math.abs(divisor));
        return quotient + roundsAway * (Bits.maskIfNegative(dividend ^ divisor) | 1);
    }

    static boolean remainder(long[] a, long[] b, long[] out, int at) {
        return divide(a, b, out, at, Wanted.REMAINDER);
    }

    /** Long division of the magnitudes, in which a division of doubles guesses some 47 bits a step, never too high. */
    private static boolean divide(long[] a, long[] b, long[] out, int at, Wanted wanted) {
        if ((b[at] | b[at + 1]) == 0) {
            return false;
        }
        if (isLong(a, at) && isLong(b, at) && a[at] != Long.MIN_VALUE) {
            long quotient = a[at] / b[at];
            out[at] = wanted == Wanted.QUOTIENT
                    ? quotient
                    : wanted == Wanted.NEAREST ? rounded(quotient, a[at], b[at]) : a[at] - quotient * b[at];
            out[at + 1] = Bits.maskIfNegative(out[at]);
            return true;
        }
        setSigned(b[at], b[at + 1], b[at + 1] < 0, out, at);
        long divisorLow = out[at];
        long divisorHigh = out[at + 1];
        setSigned(a[at], a[at + 1], a[at + 1] < 0, out, at);
        long restLow = out[at];
        long restHigh = out[at + 1];
        long low = 0;
        long high = 0;
        double reciprocal = JUST_BELOW_ONE / Math.abs(estimate(divisorLow, divisorHigh));
        while (isAtLeast(restLow, restHigh, divisorLow, divisorHigh)) {
            double guess = Math.max(1, Math.floor(Math.abs(estimate(restLow, restHigh)) * reciprocal));
            long guessLow = lowHalf(guess);
            long guessHigh = highHalf(guess);
            restHigh -= highOfProduct(guessLow, guessHigh, divisorLow, divisorHigh)
                    + borrow(restLow, guessLow * divisorLow);
            restLow -= guessLow * divisorLow;
            low += guessLow;
            high += guessHigh + borrow(low, guessLow);
        }
        if (wanted == Wanted.REMAINDER) {
            setSigned(restLow, restHigh, a[at + 1] < 0, out, at);
            return true;
        }
        if (wanted == Wanted.NEAREST
                && isAtLeast(restLow << 1, (restHigh << 1) | (restLow >>> 63), divisorLow, divisorHigh)) {
            low++;
            high += low == 0 ? 1 : 0;
        }
        boolean negative = (a[at + 1] ^ b[at + 1]) < 0;
        setSigned(low, high, negative, out, at);
        return negative || high >= 0;
    }

    /** Compares two magnitudes. */
    private static boolean isAtLeast(long aLow, long aHigh, long bLow, long bHigh) {
        return (aHigh == bHigh ? borrow(aLow, bLow) : borrow(aHigh, bHigh)) == 0;
    }

    /** The low half of a whole number that fits in 128 bits. One beyond a long is even, so halving it loses nothing. */
    static long lowHalf(double whole) {
        return Math.abs(whole) < 0x1p63 ? (long) whole : (long) ((whole - (double) highHalf(whole) * 0x1p64) / 2) << 1;
    }

    static long highHalf(double whole) {
        return (long) Math.floor(whole * 0x1p-64);
    }

    private static double estimate(long low, long high) {
        return new Int128(low, high).toDouble();
    }

    private static void setSigned(long low, long high, boolean negate, long[] out, int at) {
        out[at] = negate ? -low : low;
        out[at + 1] = negate ? -high - borrow(0, low) : high;
    }

    private static long highOfProduct(long aLow, long aHigh, long bLow, long bHigh) {
        return Math.unsignedMultiplyHigh(aLow, bLow) + aHigh * bLow + aLow * bHigh;
    }

    /** Is 1 if {@code x < y} without their signs, and otherwise 0. It has no branch, since carries are as good as random. */
    private static long borrow(long x, long y) {
        return Bits.oneIfNegative((~x & y) | (~(x ^ y) & (x - y)));
    }
}

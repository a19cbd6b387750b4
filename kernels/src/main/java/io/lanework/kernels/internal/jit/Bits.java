package io.lanework.kernels.internal.jit;

/** The steps of code that avoids a branch. Each step is so short that C2 always inlines it, even where it inlines nothing else. */
public final class Bits {
    private Bits() {}

    /** All ones if the value is negative, and otherwise 0. For "not zero", pass {@code x | -x}. */
    public static int maskIfNegative(int value) {
        return value >> 31;
    }

    public static long maskIfNegative(long value) {
        return value >> 63;
    }

    /** 1 if the value is negative, and otherwise 0. */
    public static int oneIfNegative(int value) {
        return value >>> 31;
    }

    public static long oneIfNegative(long value) {
        return value >>> 63;
    }

    /** Whether none of the first {@code count} values is negative. Without the shift, C2 would not vectorize the loop. */
    public static boolean areNonNegative(int[] values, int count) {
        int signs = 0;
        for (int i = 0; i < count; i++) {
            signs |= values[i] >> 31;
        }
        return signs == 0;
    }

    /** The highest {@code count} bits, from 1 to 64, as a number. */
    public static long top(long value, int count) {
        return value >>> -count;
    }

    /** As {@link Long#compare}: -1, 0 or 1. */
    public static long compare(long a, long b) {
        long difference = a - b;
        long isLess = (difference ^ ((a ^ b) & (difference ^ a))) >>> 63; // its sign, unless it has overflowed
        return ((difference | -difference) >>> 63) | -isLess;
    }

    /** Gathers bit 0 of eight bytes into one byte. The product moves each to its place in the top byte, without a carry. */
    public static int lowBitOfEachByte(long bytes) {
        return (int) (((bytes & 0x0101010101010101L) * 0x0102040810204080L) >>> 56);
    }
}

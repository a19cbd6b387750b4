package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.jit.Bits;

/**
 * Changes the type of {@link Lanes} in place. A method that returns an int gives the first row that is not null and
 * does not fit, or else {@code count}.
 */
final class Conversions {
    private Conversions() {}

    static boolean isFloat(ColumnType type) {
        return type == ColumnType.FLOAT || type == ColumnType.DOUBLE;
    }

    static int convert(Lanes lanes, int count, ColumnType from, ColumnType to) {
        if (from == to) {
            return count;
        }
        return switch (to) {
            case BOOLEAN -> toBooleans(lanes.longs(), count, from);
            case INT128 -> isFloat(from) ? roundToInt128s(lanes, count) : extend(lanes.longs(), count);
            case FLOAT, DOUBLE -> toFloats(lanes, count, from, to == ColumnType.FLOAT);
            default -> {
                int longs = isFloat(from)
                        ? roundToLongs(lanes, count)
                        : from == ColumnType.INT128 ? dropHighHalves(lanes, count) : count;
                yield isFloat(from) || from.byteSize() > to.byteSize() ? checkRange(lanes, longs, to) : longs;
            }
        };
    }

    /** Checks that longs fit in a type of integers. */
    static int checkRange(Lanes lanes, int count, ColumnType type) {
        if (type == ColumnType.LONG) {
            return count;
        }
        int bits = Byte.SIZE * type.byteSize();
        long half = 1L << (bits - 1);
        if (unionOfSums(lanes.longs(), half, count) >>> bits != 0) {
            for (int i = 0; i < count; i++) {
                if ((lanes.longs()[i] + half) >>> bits != 0 && lanes.isPresent(i)) {
                    return i;
                }
            }
        }
        return count;
    }

    private static long unionOfSums(long[] values, long addend, int count) {
        long union = 0;
        for (int i = 0; i < count; i++) {
            union |= values[i] + addend;
        }
        return union;
    }

    private static int toBooleans(long[] values, int count, ColumnType from) {
        int sign = isFloat(from) ? 1 : 0;
        for (int i = 0; i < count; i++) {
            long bits = from == ColumnType.INT128 ? values[2 * i] | values[2 * i + 1] : values[i] << sign;
            values[i] = Bits.oneIfNegative(bits | -bits);
        }
        return count;
    }

    private static int extend(long[] values, int count) {
        for (int i = count - 1; i >= 0; i--) {
            long value = values[i];
            values[2 * i] = value;
            values[2 * i + 1] = Bits.maskIfNegative(value);
        }
        return count;
    }

    private static int dropHighHalves(Lanes lanes, int count) {
        long[] values = lanes.longs();
        for (int i = 0; i < count; i++) {
            if (!WideIntegers.isLong(values, 2 * i) && lanes.isPresent(i)) {
                return i;
            }
            values[i] = values[2 * i];
        }
        return count;
    }

    private static int roundToLongs(Lanes lanes, int count) {
        long[] values = lanes.longs();
        for (int i = 0; i < count; i++) {
            double whole = Math.rint(Double.longBitsToDouble(values[i]));
            if (!(whole >= -0x1p63 && whole < 0x1p63) && lanes.isPresent(i)) {
                return i;
            }
            values[i] = (long) whole;
        }
        return count;
    }

    private static int roundToInt128s(Lanes lanes, int count) {
        long[] values = lanes.longs();
        int misfit = count;
        for (int i = count - 1; i >= 0; i--) {
            double whole = Math.rint(Double.longBitsToDouble(values[i]));
            if (!(whole >= -0x1p127 && whole < 0x1p127) && lanes.isPresent(i)) {
                misfit = i;
            }
            values[2 * i] = WideIntegers.lowHalf(whole);
            values[2 * i + 1] = WideIntegers.highHalf(whole);
        }
        return misfit;
    }

    private static int toFloats(Lanes lanes, int count, ColumnType from, boolean single) {
        long[] values = lanes.longs();
        if (isFloat(from)) {
            return single ? roundToSingles(lanes, count) : count;
        }
        if (from == ColumnType.INT128) {
            for (int i = 0; i < count; i++) {
                values[i] = Double.doubleToRawLongBits(new Int128(values[2 * i], values[2 * i + 1]).round(single));
            }
        } else {
            for (int i = 0; i < count; i++) {
                values[i] = Double.doubleToRawLongBits(single ? (double) (float) values[i] : (double) values[i]);
            }
        }
        return count;
    }

    private static int roundToSingles(Lanes lanes, int count) {
        long[] values = lanes.longs();
        for (int i = 0; i < count; i++) {
            double value = Double.longBitsToDouble(values[i]);
            float single = (float) value;
            if (Float.isInfinite(single) && Double.isFinite(value) && lanes.isPresent(i)) {
                return i;
            }
            values[i] = Double.doubleToRawLongBits(single);
        }
        return count;
    }
}

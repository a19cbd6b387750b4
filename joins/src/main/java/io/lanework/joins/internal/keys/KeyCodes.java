package io.lanework.joins.internal.keys;

import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.ColumnType;

/** Maps the values of one column to longs that are equal, and ordered, just as the values are. */
public record KeyCodes(ColumnType type, FloatEquality floats, JoinSide side) {
    /** Takes raw bits with their sign extended. The code of a float fits in an int. */
    public void encode(long[] values, int count) {
        if (floats == FloatEquality.RAW_BITS || (type != ColumnType.FLOAT && type != ColumnType.DOUBLE)) {
            return;
        }
        boolean single = type == ColumnType.FLOAT;
        long magnitudeBits = single ? Integer.MAX_VALUE : Long.MAX_VALUE;
        long infinity = single
                ? Float.floatToRawIntBits(Float.POSITIVE_INFINITY)
                : Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
        // Where NaN equals nothing, each side has a NaN of its own.
        long nan = infinity + (floats == FloatEquality.IEEE && side == JoinSide.RIGHT ? 2 : 1);
        for (int i = 0; i < count; i++) {
            long sign = values[i] >> 63;
            long magnitude = values[i] & magnitudeBits;
            long isNan = infinity - magnitude >> 63;
            values[i] = ((magnitude ^ sign) - sign) & ~isNan | nan & isNan;
        }
    }
}

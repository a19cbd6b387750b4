package io.lanework.joins.internal.spec;

import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.key.FloatFormat;
import java.util.Objects;

/** A left and a right column whose values can be compared. */
public record ColumnPair(ColumnData left, ColumnData right) {
    public static ColumnPair of(Column left, Column right) {
        ColumnType leftType = Objects.requireNonNull(left, "left").type();
        ColumnType rightType = Objects.requireNonNull(right, "right").type();
        if (leftType != rightType && !(ColumnData.isInteger(leftType) && ColumnData.isInteger(rightType))) {
            throw new IllegalArgumentException("the left column has type " + leftType + " and the right column type "
                    + rightType + ", which cannot be compared; convert one to the type of the other");
        }
        return new ColumnPair((ColumnData) left, (ColumnData) right);
    }

    public ColumnData on(JoinSide side) {
        return side == JoinSide.LEFT ? left : right;
    }

    /** The type that holds the values of both. */
    public ColumnType type() {
        return left.width() >= right.width() ? left.type() : right.type();
    }

    public boolean areIntegers() {
        return ColumnData.isInteger(type());
    }

    /** Whether a value fits in a long. */
    public boolean fitInLong() {
        return type() != ColumnType.BINARY && type() != ColumnType.INT128;
    }

    String show(String operator) {
        return left.type() + " " + operator + " " + right.type();
    }

    /** Turns raw values of one side into longs that are equal, and ordered, just as the values are. That of a float fits in an int. */
    public void encode(long[] values, int count, JoinSide side, FloatEquality floats) {
        FloatFormat format = FloatFormat.of(type());
        if (format != null && floats != FloatEquality.RAW_BITS) {
            format.toOrdered(values, count, false);
            // Where NaN equals nothing, each side has a NaN of its own.
            for (int i = 0; floats == FloatEquality.IEEE && side == JoinSide.RIGHT && i < count; i++) {
                values[i] += values[i] == format.nan() ? 1 : 0;
            }
        }
    }
}

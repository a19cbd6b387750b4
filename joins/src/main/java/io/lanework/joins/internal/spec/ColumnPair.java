package io.lanework.joins.internal.spec;

import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.predicate.ColumnComparer;
import java.util.Objects;

/** A left and a right column whose values can be compared. */
public record ColumnPair(ColumnData left, ColumnData right) {
    public static ColumnPair of(Column left, Column right) {
        ColumnComparer.checkComparable(
                Objects.requireNonNull(left, "left").type(),
                Objects.requireNonNull(right, "right").type());
        return new ColumnPair((ColumnData) left, (ColumnData) right);
    }

    public ColumnData on(JoinSide side) {
        return side == JoinSide.LEFT ? left : right;
    }

    public ColumnPair with(JoinSide side, ColumnData column) {
        return side == JoinSide.LEFT ? new ColumnPair(column, right) : new ColumnPair(left, column);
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

    /** One side's column as codes. Where NaN equals nothing, each side has a NaN of its own. */
    public CodedColumn coded(JoinSide side, FloatEquality floats) {
        return new CodedColumn(
                on(side),
                switch (floats) {
                    case SQL -> CodedColumn.Floats.SQL;
                    case IEEE -> side == JoinSide.LEFT ? CodedColumn.Floats.SQL : CodedColumn.Floats.OTHER_NAN;
                    case RAW_BITS -> CodedColumn.Floats.RAW_BITS;
                });
    }
}

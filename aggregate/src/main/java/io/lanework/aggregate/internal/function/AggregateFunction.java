package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.FloatFormat;
import java.util.Locale;

/** What a caller can ask of a group, and the types that each function takes. */
public enum AggregateFunction {
    COUNT,
    SUM,
    WIDE_SUM,
    AVERAGE,
    MIN,
    MAX;

    public void check(ColumnType type) {
        boolean isInteger = ColumnData.isInteger(type) || type == ColumnType.INT128;
        boolean takes = switch (this) {
            case COUNT, MIN, MAX -> true;
            case SUM, AVERAGE -> isInteger || FloatFormat.of(type) != null;
            case WIDE_SUM -> isInteger;
        };
        if (!takes) {
            throw new IllegalArgumentException("column has type " + type + ", which has no " + this
                    + "; pass a column of " + (this == WIDE_SUM ? "integers" : "numbers"));
        }
    }

    /** The function whose accumulator this one reads. An average also reads a count. */
    public AggregateFunction accumulated() {
        return this == WIDE_SUM || this == AVERAGE ? SUM : this;
    }

    public Accumulator newAccumulator(ColumnType type, Operation owner) {
        return switch (this) {
            case COUNT -> new Count(owner);
            case SUM, WIDE_SUM, AVERAGE ->
                FloatFormat.of(type) != null ? new FloatSum(owner) : new IntegerSum(type, owner);
            case MIN, MAX ->
                switch (type) {
                    case BINARY -> new ExtremeString(this == MAX, owner);
                    case INT128 -> new ExtremeInt128(this == MAX, owner);
                    default -> new ExtremeNumber(type, this == MAX, owner);
                };
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}

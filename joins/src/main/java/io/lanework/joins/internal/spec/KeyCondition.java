package io.lanework.joins.internal.spec;

import io.lanework.joins.FloatEquality;
import io.lanework.kernels.Column;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** One equality of a join: a left and a right column that must be equal. */
public record KeyCondition(ColumnPair columns, Nulls nulls, FloatEquality floats, OptionalDouble estimate)
        implements Condition {
    /** What a null on either side makes of the equality. */
    public enum Nulls {
        /** SQL's {@code =}: no partner, and a null-aware kind calls it unknown. */
        UNKNOWN,
        /** Null-safe: it equals another null. */
        EQUAL,
        /** No partner, and nothing unknown: the key was named as a residual. */
        FAIL,
        /** The pair passes: a null pass asks whether the rows might be partners. */
        PASS
    }

    public static KeyCondition of(Column left, Column right) {
        return new KeyCondition(ColumnPair.of(left, right), Nulls.UNKNOWN, FloatEquality.SQL, OptionalDouble.empty());
    }

    public boolean nullSafe() {
        return nulls == Nulls.EQUAL;
    }

    /** Whether a null can find a partner, which takes nulls on both sides. */
    public boolean matchesNulls() {
        return nullSafe()
                && columns.left().validity() != null
                && columns.right().validity() != null;
    }

    /** Two keys on the same columns are still two keys. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }

    @Override
    public String toString() {
        return columns.show(nullSafe() ? "<=>" : "=") + (floats == FloatEquality.SQL ? "" : " by " + floats);
    }
}

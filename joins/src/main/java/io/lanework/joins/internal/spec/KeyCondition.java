package io.lanework.joins.internal.spec;

import io.lanework.joins.FloatEquality;
import io.lanework.kernels.Column;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** One equality of a join: a left and a right column that must be equal. */
public record KeyCondition(ColumnPair columns, boolean nullSafe, FloatEquality floats, OptionalDouble estimate)
        implements Condition {
    public static KeyCondition of(Column left, Column right) {
        return new KeyCondition(ColumnPair.of(left, right), false, FloatEquality.SQL, OptionalDouble.empty());
    }

    /** Whether a null can find a partner, which takes nulls on both sides. */
    public boolean matchesNulls() {
        return nullSafe && columns.left().validity() != null && columns.right().validity() != null;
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
        return columns.show(nullSafe ? "<=>" : "=") + (floats == FloatEquality.SQL ? "" : " by " + floats);
    }
}

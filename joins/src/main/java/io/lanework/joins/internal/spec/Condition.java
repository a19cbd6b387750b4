package io.lanework.joins.internal.spec;

import io.lanework.joins.Comparison;
import io.lanework.joins.JoinSide;
import io.lanework.joins.Residual;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.key.FloatFormat;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Something that must hold of two rows for them to be partners: a key, a residual or an as-of condition. */
public sealed interface Condition permits KeyCondition, Condition.Compared, Condition.AsOf, Condition.Custom {
    /** Null for the caller's own code. */
    default @Nullable ColumnPair columns() {
        return null;
    }

    /** The share of all pairs that pass, if the caller gave it. */
    OptionalDouble estimate();

    /** Checks the share that a caller gives. */
    static OptionalDouble estimateOf(double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("selectivity is " + fraction + ", but must be from 0 to 1");
        }
        return OptionalDouble.of(fraction);
    }

    /** A comparison of two columns. */
    record Compared(ColumnPair columns, Comparison comparison, OptionalDouble estimate) implements Condition, Residual {
        @Override
        public Residual selectivity(double fraction) {
            return new Compared(columns, comparison, Condition.estimateOf(fraction));
        }

        /** Whether it asks for one value to be less than the other, strictly or not. */
        public boolean isOrdering() {
            return comparison != Comparison.EQUAL && comparison != Comparison.NOT_EQUAL;
        }

        /** Whether an ordering asks for the value of this side to be the lesser. */
        public boolean isLess(JoinSide side) {
            return (comparison == Comparison.LESS || comparison == Comparison.LESS_OR_EQUAL) == (side == JoinSide.LEFT);
        }

        @Override
        public String toString() {
            return columns.show(
                    switch (comparison) {
                        case EQUAL -> "=";
                        case NOT_EQUAL -> "<>";
                        case LESS -> "<";
                        case LESS_OR_EQUAL -> "<=";
                        case GREATER -> ">";
                        case GREATER_OR_EQUAL -> ">=";
                    });
        }
    }

    /**
     * Of the right rows that have a left row's keys and pass a comparison of times, only the nearest is a candidate.
     *
     * @param tolerance the greatest distance of partners: a {@code Double} for floats, and otherwise a {@code Long}
     */
    record AsOf(Compared times, @Nullable Number tolerance) implements Condition {
        public static AsOf of(Column left, Comparison comparison, Column right) {
            Compared times = (Compared) Residual.compare(left, comparison, right);
            if (!times.isOrdering()) {
                throw new IllegalArgumentException(
                        "comparison is " + comparison
                                + ", but an as-of join looks back with GREATER_OR_EQUAL or GREATER, and ahead with LESS_OR_EQUAL or LESS");
            }
            return new AsOf(times, null);
        }

        AsOf within(Number distance) {
            ColumnType type = columns().type();
            boolean areFloats = FloatFormat.of(type) != null;
            if (!(distance.doubleValue() >= 0)) {
                throw new IllegalArgumentException("tolerance is " + distance + ", but must be 0 or more");
            }
            if (type == ColumnType.BINARY || type == ColumnType.BOOLEAN) {
                throw new IllegalArgumentException(
                        "the times have type " + type + ", which has no distances; leave the tolerance out");
            }
            if (!areFloats && distance instanceof Double) {
                throw new IllegalArgumentException(
                        "tolerance is the double " + distance + ", but the times have type " + type + "; pass a long");
            }
            return new AsOf(times, areFloats ? (Number) distance.doubleValue() : distance);
        }

        @Override
        public ColumnPair columns() {
            return times.columns();
        }

        @Override
        public OptionalDouble estimate() {
            return OptionalDouble.empty();
        }

        @Override
        public String toString() {
            return "as of " + times + (tolerance == null ? "" : " within " + tolerance);
        }
    }

    /** The caller's own code. */
    record Custom(String name, Residual.Predicate predicate, OptionalDouble estimate) implements Condition, Residual {
        @Override
        public Residual selectivity(double fraction) {
            return new Custom(name, predicate, Condition.estimateOf(fraction));
        }

        @Override
        public String toString() {
            return name;
        }
    }
}

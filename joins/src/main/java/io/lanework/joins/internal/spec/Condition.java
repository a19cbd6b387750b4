package io.lanework.joins.internal.spec;

import io.lanework.joins.Comparison;
import io.lanework.joins.Residual;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Something that must hold of two rows for them to be partners: a key or a residual. */
public sealed interface Condition permits KeyCondition, Condition.Compared, Condition.Custom {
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

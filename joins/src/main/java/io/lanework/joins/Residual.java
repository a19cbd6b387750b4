package io.lanework.joins;

import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.kernels.Column;
import java.util.Objects;
import java.util.OptionalDouble;

/**
 * An immutable description of a further condition that two rows must meet to be partners. It belongs to SQL's {@code ON}
 * clause: in an outer join, a row whose candidates all fail it comes out beside -1.
 */
public sealed interface Residual permits Condition.Compared, Condition.Custom {
    /** The caller's own test of pairs of rows. */
    @FunctionalInterface
    interface Predicate {
        /**
         * Decides a batch of pairs whose keys are equal. Several workers may call at once. A one-sided kind skips pairs
         * whose outcome cannot matter, and a null-aware kind also offers pairs whose keys meet a null. An exception stops the join and reaches its caller.
         *
         * @param keep false on entry; set element {@code i} if pair {@code i} passes
         */
        void test(JoinBatch candidates, boolean[] keep);
    }

    /**
     * {@return a comparison of a left and a right column} A null on either side fails it. Integers compare as signed and
     * byte strings by unsigned bytes. The two zeros are equal, as are all NaNs, which are greater than any other float.
     *
     * @throws IllegalArgumentException unless both columns have the same type, or both are integers of up to 8 bytes
     */
    static Residual compare(Column left, Comparison comparison, Column right) {
        Objects.requireNonNull(comparison, "comparison");
        return new Condition.Compared(ColumnPair.of(left, right), comparison, OptionalDouble.empty());
    }

    /** {@return the caller's own condition, which {@link Join#explain} shows under {@code name}} */
    static Residual of(String name, Predicate predicate) {
        Objects.requireNonNull(name, "name");
        Objects.requireNonNull(predicate, "predicate");
        return new Condition.Custom(name, predicate, OptionalDouble.empty());
    }

    /**
     * {@return this residual, with an estimate by which the planner orders it among the others} Without one, a comparison
     * is sampled, and the caller's own predicate is taken to pass half of its pairs.
     *
     * @param fraction the share of all pairs of a left and a right row that pass, from 0 to 1
     */
    Residual selectivity(double fraction);
}

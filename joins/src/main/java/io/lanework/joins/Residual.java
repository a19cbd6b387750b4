package io.lanework.joins;

import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.kernels.Column;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;

/**
 * An immutable description of a further condition that two rows must meet to be partners. It belongs to SQL's {@code ON}
 * clause: in an outer join, a row whose candidates all fail it comes out beside -1.
 */
public final class Residual {
    /** The caller's own test of pairs of rows. */
    @FunctionalInterface
    public interface Predicate {
        /**
         * Decides a batch of pairs whose keys are equal. Several workers may call at once. A one-sided kind skips pairs
         * whose outcome cannot matter, and a null-aware kind also offers pairs whose keys meet a null. A join that starts
         * over, to share a memory limit, offers pairs again. An exception stops the join and reaches its caller.
         *
         * @param keep false on entry; set element {@code i} if pair {@code i} passes
         */
        void test(JoinBatch candidates, boolean[] keep);
    }

    final Condition condition;
    private final Function<OptionalDouble, Condition> withEstimate;

    private Residual(Function<OptionalDouble, Condition> withEstimate, OptionalDouble estimate) {
        this.withEstimate = withEstimate;
        condition = withEstimate.apply(estimate);
    }

    /**
     * {@return a comparison of a left and a right column} A null on either side fails it. Integers compare as signed and
     * byte strings by unsigned bytes. The two zeros are equal, as are all NaNs, which are greater than any other float.
     *
     * @throws IllegalArgumentException unless both columns have the same type, or both are integers of up to 8 bytes
     */
    public static Residual compare(Column left, Comparison comparison, Column right) {
        ColumnPair columns = ColumnPair.of(left, right);
        Objects.requireNonNull(comparison, "comparison");
        return new Residual(estimate -> new Condition.Compared(columns, comparison, estimate), OptionalDouble.empty());
    }

    /** {@return the caller's own condition, which {@link Join#explain} shows under {@code name}} */
    public static Residual of(String name, Predicate predicate) {
        Objects.requireNonNull(name, "name");
        Objects.requireNonNull(predicate, "predicate");
        return new Residual(estimate -> new Condition.Custom(name, predicate, estimate), OptionalDouble.empty());
    }

    /**
     * {@return this residual, with an estimate by which the planner orders it among the others} Without one, a comparison
     * is sampled, and the caller's own predicate is taken to pass half of its pairs.
     *
     * @param fraction the share of all pairs of a left and a right row that pass, from 0 to 1
     */
    public Residual selectivity(double fraction) {
        return new Residual(withEstimate, estimate(fraction));
    }

    /** {@return the left and the right column of a comparison; none for the caller's own condition} */
    public List<Column> columns() {
        return condition instanceof Condition.Compared compared
                ? List.of(compared.columns().left(), compared.columns().right())
                : List.of();
    }

    /** {@return the operator of a comparison; none for the caller's own condition} */
    public Optional<Comparison> comparison() {
        return condition instanceof Condition.Compared compared ? Optional.of(compared.comparison()) : Optional.empty();
    }

    /**
     * {@return this comparison, with its estimate, of two other columns} An adapter can so convert values whose bits do not
     * compare as they do.
     *
     * @throws IllegalStateException if this is the caller's own condition
     * @throws IllegalArgumentException as {@link #compare} does
     */
    public Residual withColumns(Column left, Column right) {
        if (!(condition instanceof Condition.Compared compared)) {
            throw new IllegalStateException("the residual '" + this + "' is no comparison, and so has no columns");
        }
        return new Residual(compare(left, compared.comparison(), right).withEstimate, condition.estimate());
    }

    static OptionalDouble estimate(double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("selectivity is " + fraction + ", but must be from 0 to 1");
        }
        return OptionalDouble.of(fraction);
    }

    @Override
    public String toString() {
        return condition.toString();
    }
}

package io.lanework.joins;

import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Column;
import java.util.Objects;

/** An immutable description of two columns that must be equal, for when the defaults of {@link Join#on} do not suit. */
public final class JoinKey {
    final KeyCondition key;

    private JoinKey(KeyCondition key) {
        this.key = key;
    }

    /**
     * {@return a key under which nulls match nothing, and floats compare as in SQL}
     *
     * @throws IllegalArgumentException unless both columns have the same type, or both are integers of up to 8 bytes
     */
    public static JoinKey of(Column left, Column right) {
        return new JoinKey(KeyCondition.of(left, right));
    }

    /** {@return this key, but with null equal to null: SQL's {@code IS NOT DISTINCT FROM}} */
    public JoinKey nullSafe() {
        return new JoinKey(new KeyCondition(key.columns(), KeyCondition.Nulls.EQUAL, key.floats(), key.estimate()));
    }

    /** {@return this key, with the given rule for float and double columns} Other types ignore it. */
    public JoinKey floats(FloatEquality equality) {
        Objects.requireNonNull(equality, "equality");
        return new JoinKey(new KeyCondition(key.columns(), key.nulls(), equality, key.estimate()));
    }

    /**
     * {@return this key, with an estimate that the planner takes in place of a sample} It changes speed, never rows.
     *
     * @param fraction the share of all pairs of a left and a right row in which this key is equal, from 0 to 1
     */
    public JoinKey selectivity(double fraction) {
        return new JoinKey(new KeyCondition(key.columns(), key.nulls(), key.floats(), Condition.estimateOf(fraction)));
    }

    @Override
    public String toString() {
        return key.toString();
    }
}

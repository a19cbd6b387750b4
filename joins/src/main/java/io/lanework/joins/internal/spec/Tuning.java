package io.lanework.joins.internal.spec;

import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning.PredicateOrder;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.kernels.internal.Segments;
import io.lanework.radix.Scatter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values of a {@code JoinTuning}; null where the planner decides. Only a fresh {@link #copy} is ever changed. */
public final class Tuning implements Cloneable {
    public static final int MOST_BITS = 24;

    public @Nullable JoinSide buildSide;
    public Scatter scatter = Scatter.AUTO;
    public @Nullable Integer radixBits;
    public @Nullable Integer passes;
    public PredicateOrder predicateOrder = PredicateOrder.AUTO;
    public Switch dropDuplicates = Switch.AUTO;
    public int batchSize = Segments.BATCH;

    public Tuning copy() {
        try {
            return (Tuning) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public String toString() {
        return "JoinTuning[buildSide=" + show(buildSide) + ", scatter=" + scatter + ", radixBits=" + show(radixBits)
                + ", passes=" + show(passes) + ", predicateOrder=" + predicateOrder + ", dropDuplicates="
                + dropDuplicates
                + ", batchSize=" + batchSize + "]";
    }

    private static String show(@Nullable Object choice) {
        return Objects.toString(choice, "AUTO");
    }
}

package io.lanework.joins;

import io.lanework.joins.internal.spec.TuningValues;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.radix.Scatter;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Immutable choices that change a join's speed, but never its rows. What is not set is left to the planner. A choice that
 * the algorithm cannot honour is refused when the join is planned.
 */
public final class JoinTuning {
    /** How several keys and residuals are shared between matching and filtering. More ways may be added. */
    public enum PredicateOrder {
        /** The planner weighs the next two. */
        AUTO,
        /** Match on all keys at once, and apply the residuals in ascending selectivity. */
        KEYS_TOGETHER,
        /** Match on the most selective key, and apply everything else in ascending selectivity. */
        BY_SELECTIVITY,
        /** Match on the first key, then apply the other keys and the residuals in the order that they were named. */
        AS_WRITTEN
    }

    /** Whether to take a step that pays only on some input. */
    public enum Switch {
        /** A look at the input decides. */
        AUTO,
        /** The step is taken wherever it cannot change the rows. */
        ON,
        /** The step is never taken. */
        OFF
    }

    private static final JoinTuning DEFAULTS = new JoinTuning(TuningValues.DEFAULTS);

    final TuningValues tuning;

    private JoinTuning(TuningValues tuning) {
        this.tuning = tuning;
    }

    /** {@return the tuning that leaves every choice to the planner} */
    public static JoinTuning defaults() {
        return DEFAULTS;
    }

    /** {@return this tuning, with the side that goes into the hash tables, or that a merge join looks rows up in} */
    public JoinTuning buildSide(JoinSide side) {
        return with(copy -> copy.buildSide = Objects.requireNonNull(side, "side"));
    }

    /** {@return this tuning, with the layout of a hash join's tables} */
    public JoinTuning table(TableScheme scheme) {
        return with(copy -> copy.table = Objects.requireNonNull(scheme, "scheme"));
    }

    /** {@return this tuning, with the way that a hash join partitions its input} */
    public JoinTuning partitioning(PartitionScheme scheme) {
        return with(copy -> copy.partitioning = Objects.requireNonNull(scheme, "scheme"));
    }

    /**
     * {@return this tuning, with whether a Bloom filter of the build side drops probe rows before they are moved or looked up}
     * Under {@code AUTO} it does if the table outgrows L2 and a sample finds few matches.
     */
    public JoinTuning bloomFilter(Switch choice) {
        return with(copy -> copy.bloomFilter = Objects.requireNonNull(choice, "choice"));
    }

    /**
     * {@return this tuning, with whether the radix join partitions into the workspace's spill directory} Under {@code AUTO} it
     * does if nothing else fits under the memory limit. Under {@code OFF} no part of the join writes a file.
     */
    public JoinTuning spill(Switch choice) {
        return with(copy -> copy.spill = Objects.requireNonNull(choice, "choice"));
    }

    /** {@return this tuning, with the way that a partitioning join moves its rows} */
    public JoinTuning scatter(Scatter scatter) {
        return with(copy -> copy.scatter = Objects.requireNonNull(scatter, "scatter"));
    }

    /** {@return this tuning, with 2<sup>bits</sup> partitions for the radix join; from 1 to 24} */
    public JoinTuning radixBits(int bits) {
        return with(copy -> copy.radixBits = (int) Arguments.inRange("radixBits", bits, 1, TuningValues.MAX_BITS));
    }

    /** {@return this tuning, with the passes that the radix join shares its bits among; from 1 to 4} */
    public JoinTuning passes(int passes) {
        return with(copy -> copy.passes = (int) Arguments.inRange("passes", passes, 1, 4));
    }

    /** {@return this tuning, with the given use of several keys and residuals} */
    public JoinTuning predicateOrder(PredicateOrder order) {
        return with(copy -> copy.predicateOrder = Objects.requireNonNull(order, "order"));
    }

    /**
     * {@return this tuning, with whether a one-sided join drops duplicate build keys before it partitions them} Under {@code AUTO} it
     * gives that up if under 20% of the first rows are duplicates. Without partitions, the table drops them by itself.
     */
    public JoinTuning dropDuplicates(Switch choice) {
        return with(copy -> copy.dropDuplicates = Objects.requireNonNull(choice, "choice"));
    }

    /** {@return this tuning, with the way of all output columns that have none of their own} {@code IN_PLACE} applies to those of the probe side. */
    public JoinTuning materialization(Materialization way) {
        return with(copy -> copy.materialization = Objects.requireNonNull(way, "way"));
    }

    /** {@return this tuning, with the way of one output column, which counts from 0} */
    public JoinTuning materialization(int column, Materialization way) {
        Map<Integer, Materialization> ways = new TreeMap<>(tuning.materializations);
        ways.put((int) Arguments.inRange("column", column, 0, Integer.MAX_VALUE), Objects.requireNonNull(way, "way"));
        return with(copy -> copy.materializations = ways);
    }

    /** {@return this tuning, with the most rows in a {@link JoinBatch}; from 1 to 1,024, the default} */
    public JoinTuning batchSize(int rows) {
        return with(copy -> copy.batchSize = (int) Arguments.inRange("batchSize", rows, 1, Segments.BATCH));
    }

    private JoinTuning with(Consumer<TuningValues> change) {
        return new JoinTuning(tuning.with(change));
    }

    @Override
    public String toString() {
        return tuning.toString();
    }
}

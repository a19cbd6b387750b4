package io.lanework.joins.internal.spec;

import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning.PredicateOrder;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.joins.Materialization;
import io.lanework.joins.PartitionScheme;
import io.lanework.joins.TableScheme;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.radix.Scatter;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The values of a {@code JoinTuning}; null where the planner decides. Only a fresh copy is ever changed. */
public final class TuningValues implements Cloneable {
    public static final int MAX_BITS = 24;
    public static final TuningValues DEFAULTS = new TuningValues();

    public @Nullable JoinSide buildSide;
    public TableScheme table = TableScheme.AUTO;
    public PartitionScheme partitioning = PartitionScheme.AUTO;
    public Switch bloomFilter = Switch.AUTO;
    public Switch spill = Switch.AUTO;
    public Scatter scatter = Scatter.AUTO;
    public @Nullable Integer radixBits;
    public @Nullable Integer passes;
    public PredicateOrder predicateOrder = PredicateOrder.AUTO;
    public Switch dropDuplicates = Switch.AUTO;
    public Materialization materialization = Materialization.AUTO;

    /** The choices for single output columns. */
    public Map<Integer, Materialization> materializations = Map.of();

    public int batchSize = Segments.BATCH;

    public Materialization materialization(int column) {
        return materializations.getOrDefault(column, materialization);
    }

    public boolean setsMaterialization() {
        return materialization != Materialization.AUTO || !materializations.isEmpty();
    }

    /** Returns a changed copy. */
    public TuningValues with(Consumer<TuningValues> change) {
        try {
            TuningValues copy = (TuningValues) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns what still applies to a further join that this one needs, of other rows or on other keys. */
    TuningValues forStep() {
        TuningValues step = new TuningValues();
        step.buildSide = buildSide;
        step.batchSize = batchSize;
        step.bloomFilter = Switch.OFF;
        step.spill = spill == Switch.OFF ? Switch.OFF : Switch.AUTO;
        return step;
    }

    @Override
    public String toString() {
        return "JoinTuning[buildSide=" + show(buildSide) + ", table=" + table + ", partitioning=" + partitioning
                + ", bloomFilter=" + bloomFilter + ", spill=" + spill + ", scatter=" + scatter + ", radixBits="
                + show(radixBits)
                + ", passes=" + show(passes) + ", predicateOrder=" + predicateOrder + ", dropDuplicates="
                + dropDuplicates
                + ", materialization=" + materialization + (materializations.isEmpty() ? "" : " " + materializations)
                + ", batchSize=" + batchSize + "]";
    }

    private static String show(@Nullable Object choice) {
        return Objects.toString(choice, "AUTO");
    }
}

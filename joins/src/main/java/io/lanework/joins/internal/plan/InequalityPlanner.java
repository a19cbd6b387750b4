package io.lanework.joins.internal.plan;

import io.lanework.joins.Comparison;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning.PredicateOrder;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.joins.TableScheme;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.inequality.AsOfMerge;
import io.lanework.joins.internal.inequality.AsOfSweep;
import io.lanework.joins.internal.inequality.IndexedJoin;
import io.lanework.joins.internal.inequality.InequalityMatch;
import io.lanework.joins.internal.inequality.SideRows;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides whether a join matches by its inequalities, and if so by which, and which side it builds. */
public final class InequalityPlanner {
    /** From so many candidates for each row of the larger side on, sorting costs less than testing them. */
    private static final double CANDIDATES_PER_ROW = 4;

    private static final double CANDIDATES_PER_ROW_FOR_EXTREMES = 16;

    /** The same for independent bounds, whose index takes longer to build and to search. */
    private static final double CANDIDATES_PER_ROW_FOR_LAYERS = 12;

    /** With less memory than for a few batches of keys, an index is not tried. */
    private static final long MIN_BYTES = 1 << 20;

    /** So few pairs are tested sooner than a sample is drawn. */
    private static final long FEW_PAIRS = 1 << 12;

    private static final int FEW_INTERVALS = 128;

    private static final int ORDERINGS_TRIED = 8;

    private final JoinSpec spec;
    private final ConditionPlan conditions;
    private final Function<JoinSide, List<Bitmap>> takingPart;
    private final Operation operation;

    InequalityPlanner(
            JoinSpec spec,
            ConditionPlan conditions,
            Selectivities selectivities,
            Function<JoinSide, List<Bitmap>> takingPart,
            Operation operation) {
        this.spec = spec;
        this.conditions = withBestPairFirst(conditions, selectivities);
        this.takingPart = takingPart;
        this.operation = operation;
    }

    /** Of more than two orderings, an index should take the two that pass the fewest pairs together, such as the bounds of an interval. */
    private static ConditionPlan withBestPairFirst(ConditionPlan conditions, Selectivities selectivities) {
        List<Condition.Compared> orderings = orderings(conditions.filters());
        if (orderings.size() <= 2) {
            return conditions;
        }
        List<Condition> best = List.of();
        double least = Double.POSITIVE_INFINITY;
        for (int second = 1; second < Math.min(orderings.size(), ORDERINGS_TRIED); second++) {
            for (Condition first : orderings.subList(0, second)) {
                List<Condition> pair = List.of(first, orderings.get(second));
                double share = selectivities.jointly(pair);
                best = share < least ? pair : best;
                least = Math.min(least, share);
            }
        }
        List<Condition> filters = new ArrayList<>(conditions.filters());
        filters.removeAll(best);
        filters.addAll(0, best);
        return new ConditionPlan(conditions.normalizedKey(), filters, conditions.reason());
    }

    /**
     * Why the join matches by inequalities, or null if it does not.
     *
     * @param smaller the side that a hash join would build, and that the statistics take for the build side
     */
    @Nullable
    String reason(JoinSide smaller, KeyStatistics statistics) {
        if (spec.asOf() != null || spec.algorithm == JoinAlgorithm.INEQUALITY) {
            TuningChecks.check(spec, JoinAlgorithm.INEQUALITY, operation);
            return spec.asOf() != null ? "an as-of join" : "as asked";
        }
        if (orderings(conditions.filters()).isEmpty() || !isLeftOpen() || !hasRoom(operation)) {
            return null;
        }
        if (conditions.normalizedKey().keys().isEmpty()) {
            return "a range join without keys";
        }
        boolean arePairsFew = (long) spec.rows(JoinSide.LEFT) * spec.rows(JoinSide.RIGHT) <= FEW_PAIRS;
        return !arePairsFew && hasManyCandidates(statistics, matchOf(spec, conditions, buildSide(smaller)))
                ? "a range join, since many rows share their keys"
                : null;
    }

    /** Whether an index of inequalities repays building it after a hash table. Where any partner will do, that table stops at the first. */
    public static boolean beatsBuiltHashTable(KeyStatistics statistics, InequalityMatch match) {
        return match.keepsOnlyExtremes()
                ? statistics.pairsExceed(CANDIDATES_PER_ROW_FOR_EXTREMES)
                : hasManyCandidates(statistics, match);
    }

    private static boolean hasManyCandidates(KeyStatistics statistics, InequalityMatch match) {
        return statistics.pairsExceed(
                match.hasIndependentBounds() ? CANDIDATES_PER_ROW_FOR_LAYERS : CANDIDATES_PER_ROW);
    }

    /** Whether the caller has asked for nothing that only another algorithm has. */
    private boolean isLeftOpen() {
        PredicateOrder order = spec.tuning.predicateOrder;
        return Planner.fixedAlgorithm(spec) == JoinAlgorithm.AUTO
                && spec.tuning.table == TableScheme.AUTO
                && spec.tuning.bloomFilter != Switch.ON
                && (order == PredicateOrder.AUTO || order == PredicateOrder.KEYS_TOGETHER);
    }

    private static boolean hasRoom(Operation operation) {
        return operation.memory.available() >= MIN_BYTES || operation.spill().isAllowed();
    }

    /** Whether a join may start over by inequalities once it meets many candidates. A one-sided kind has then returned no row yet. */
    public static boolean mayTakeOver(JoinSpec spec, Operation operation) {
        if (OutputShape.of(spec.kind) == OutputShape.PAIRS) {
            return false;
        }
        List<Condition> residuals = spec.residuals();
        return residuals.stream().allMatch(Condition.Compared.class::isInstance)
                && !inequalities(residuals).isEmpty()
                && hasRoom(operation);
    }

    /**
     * A one-sided kind probes with its own side, whose rows then stop at their first partner. Otherwise points are best built, since
     * those in an interval lie next to each other; unless the intervals are so few that a search among them is quicker than a sort.
     */
    JoinSide buildSide(JoinSide smaller) {
        if (spec.asOf() != null) {
            TuningChecks.refuseIf(
                    spec.tuning.buildSide == JoinSide.LEFT,
                    "builds the left side",
                    "an as-of join searches the right one",
                    "use RIGHT");
            return JoinSide.RIGHT;
        }
        if (spec.tuning.buildSide != null) {
            return spec.tuning.buildSide;
        }
        OutputShape shape = OutputShape.of(spec.kind);
        if (shape != OutputShape.PAIRS) {
            return shape.keptSide().other();
        }
        JoinSide larger = smaller.other();
        List<Condition.Compared> inequalities = inequalities(conditions.filters());
        boolean buildsPoints = spec.rows(smaller) > FEW_INTERVALS
                && InequalityMatch.isBand(inequalities, larger)
                && !InequalityMatch.isBand(inequalities, smaller)
                && TableChoice.isPlentiful(operation.memory.available(), spec.rows(larger));
        return buildsPoints ? larger : smaller;
    }

    Planner.Choice choose(JoinSide buildSide, KeyStatistics statistics, String reason) {
        InequalityMatch match = matchOf(spec, conditions, buildSide);
        IndexedJoin indexed =
                new IndexedJoin(match, rows(match, buildSide), rows(match, buildSide.other()), statistics.distinct());
        if (spec.asOf() == null) {
            return new Planner.Choice(indexed, reason);
        }
        AsOfSweep sweep = AsOfSweep.ifOrdered(indexed, operation);
        if (sweep != null) {
            return new Planner.Choice(sweep, reason + ", in one pass since both sides are in time order");
        }
        checkRoomToSort();
        AsOfMerge merge = AsOfMerge.ifLarge(indexed, operation);
        return merge != null
                ? new Planner.Choice(merge, reason + ", which sorts both sides")
                : new Planner.Choice(indexed, reason + ", which sorts the right side");
    }

    /** An as-of join cannot work in blocks, since the nearest row may be in any. */
    private void checkRoomToSort() {
        long need = (Long.BYTES + Integer.BYTES) * spec.rowsTakingPart(JoinSide.RIGHT);
        if (!operation.spill().isAllowed() && need > operation.memory.available()) {
            throw new MemoryLimitException(
                    "the as-of join needs at least " + need
                            + " bytes of scratch memory to sort its right side, but the workspace's memoryLimit is "
                            + operation.memory.limit() + ", of which " + operation.memory.available()
                            + " are free; raise the limit, give the workspace a spillDirectory, or pass both sides in time order");
        }
    }

    private SideRows rows(InequalityMatch match, JoinSide side) {
        return match.rows(side, takingPart.apply(side), spec.rows(side));
    }

    /** The conditions that an index would settle: all keys that must be equal, and the first inequalities. */
    public static InequalityMatch matchOf(JoinSpec spec, ConditionPlan conditions, JoinSide buildSide) {
        List<KeyCondition> keys = new ArrayList<>(spec.keys());
        keys.removeIf(key -> !conditions.normalizedKey().keys().contains(key)
                && !conditions.filters().contains(key));
        Condition.AsOf asOf = spec.asOf();
        if (asOf != null) {
            return new InequalityMatch(keys, List.of(asOf.times()), buildSide, InequalityMatch.Goal.NEAREST);
        }
        InequalityMatch all =
                new InequalityMatch(keys, inequalities(conditions.filters()), buildSide, InequalityMatch.Goal.ALL);
        return conditions.after(all).needOneRowPerKey(spec.kind, buildSide)
                ? all.withGoal(InequalityMatch.Goal.ANY)
                : all;
    }

    /** Up to two orderings. {@code NOT_EQUAL} passes most pairs, and so is taken only alone. */
    private static List<Condition.Compared> inequalities(List<Condition> filters) {
        List<Condition.Compared> orderings = orderings(filters);
        List<Condition> residuals = filters.stream()
                .filter(filter -> !(filter instanceof KeyCondition))
                .toList();
        return residuals.size() == 1
                        && residuals.getFirst() instanceof Condition.Compared only
                        && only.comparison() == Comparison.NOT_EQUAL
                ? List.of(only)
                : orderings.subList(0, Math.min(2, orderings.size()));
    }

    private static List<Condition.Compared> orderings(List<Condition> filters) {
        List<Condition.Compared> orderings = new ArrayList<>();
        for (Condition filter : filters) {
            if (filter instanceof Condition.Compared compared && compared.isOrdering()) {
                orderings.add(compared);
            }
        }
        return orderings;
    }
}

package io.lanework.joins.internal.plan;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.joins.internal.flow.JoinMetrics;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.keys.BlockedBloomFilter;
import io.lanework.joins.internal.keys.Deduplicator;
import io.lanework.joins.internal.keys.FilteringSource;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.match.JoinInputs;
import io.lanework.joins.internal.match.MatchRounds;
import io.lanework.joins.internal.match.MatchTasks;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.simd.HandOverPolicy;
import io.lanework.kernels.internal.work.Operation;
import java.util.function.Consumer;
import java.util.function.Function;

/** All choices for one run of a join. Making a plan reads the keys, but keeps nothing that grows with them. */
public final class JoinPlan {
    final JoinSpec spec;
    final ConditionPlan conditions;
    final JoinSide buildSide;
    final JoinInputs inputs;
    final KeyStatistics statistics;
    final Strategy strategy;
    final String reason;
    final boolean usesBloomFilter;
    private final boolean mayWorkInBlocks;

    /** The share of duplicates among the first build rows, or NaN if it was not looked at. */
    final double duplicates;

    final boolean dropsDuplicates;

    /** @param keys gives the keys of a side, as {@code conditions} has them made */
    public JoinPlan(
            JoinSpec spec, ConditionPlan conditions, Function<JoinSide, TupleSource> keys, Operation operation) {
        this.spec = spec;
        this.conditions = conditions;
        TupleSource left = keys.apply(JoinSide.LEFT);
        TupleSource right = keys.apply(JoinSide.RIGHT);
        buildSide = chooseBuildSide(spec, left.rows(), right.rows());
        TupleSource build = buildSide == JoinSide.LEFT ? left : right;
        TupleSource probe = buildSide == JoinSide.LEFT ? right : left;

        boolean oneRowPerKey = conditions.needOneRowPerKey(spec.kind(), buildSide);
        inputs = new JoinInputs(
                build, probe, ascends(buildSide), ascends(buildSide.other()), oneRowPerKey, mergeYieldsOrder());
        statistics = new KeyStatistics(build, probe, operation);
        Planner planner = new Planner(spec, conditions, buildSide, inputs, statistics, operation);
        Planner.Choice choice = planner.choose(probingYieldsOrder());
        strategy = choice.strategy();
        reason = choice.reason();
        usesBloomFilter = planner.usesBloomFilter();
        mayWorkInBlocks = algorithm() == JoinAlgorithm.RADIX_HASH && operation.memory.limit() < Long.MAX_VALUE;

        // One table drops duplicates by itself, and declared partitions need their rows where they are.
        boolean moves = strategy instanceof Strategy.Radix || strategy instanceof Strategy.Merge;
        Switch drop = oneRowPerKey && moves ? spec.tuning().dropDuplicates : Switch.OFF;
        duplicates = drop == Switch.AUTO ? Deduplicator.shareInFirstRows(build, operation) : Double.NaN;
        boolean hasRoom =
                operation.spill.isAllowed() || (long) build.rows() * inputs.width() <= operation.memory.available() / 8;
        dropsDuplicates = drop == Switch.ON || (duplicates >= Deduplicator.WORTHWHILE && hasRoom);
    }

    /**
     * Builds the smaller side. But a one-sided kind gains shortcuts if its own side probes, and left-row order comes free if
     * the left side does, so those are built only if they are much the smaller.
     */
    private static JoinSide chooseBuildSide(JoinSpec spec, long leftRows, long rightRows) {
        if (spec.tuning().buildSide != null) {
            return spec.tuning().buildSide;
        }
        OutputShape shape = OutputShape.of(spec.kind());
        if (shape == OutputShape.RIGHT_ROWS) {
            return 2 * rightRows < leftRows ? JoinSide.RIGHT : JoinSide.LEFT;
        }
        boolean leftShouldProbe = shape != OutputShape.PAIRS || spec.order() == JoinOrder.LEFT_ROWS;
        return (leftShouldProbe ? 2 : 1) * leftRows < rightRows ? JoinSide.LEFT : JoinSide.RIGHT;
    }

    private boolean ascends(JoinSide side) {
        return spec.sorted().contains(side) && conditions.normalizedKey().isPacked();
    }

    private boolean mergeYieldsOrder() {
        NormalizedKey normalized = conditions.normalizedKey();
        return spec.kind() == JoinKind.INNER
                && spec.order() == JoinOrder.KEYS
                && normalized.sortsAsKeys()
                && normalized.keys().equals(spec.keys());
    }

    private boolean probingYieldsOrder() {
        return spec.kind() == JoinKind.INNER && spec.order() == JoinOrder.LEFT_ROWS && buildSide == JoinSide.RIGHT;
    }

    /** Whether the rows must be sorted to come in the order that the caller wants. */
    public boolean needsSorting() {
        return switch (spec.order()) {
            case ANY -> false;
            case LEFT_ROWS ->
                OutputShape.of(spec.kind()) == OutputShape.PAIRS
                        && !(probingYieldsOrder() && algorithm() == JoinAlgorithm.NO_PARTITION_HASH);
            case KEYS ->
                !(mergeYieldsOrder() && (algorithm() == JoinAlgorithm.M_WAY || algorithm() == JoinAlgorithm.M_PASS));
        };
    }

    /** Whether each probe row gets at most one partner. */
    public boolean findsEachRowOnce() {
        return inputs.oneRowPerKey() && !mayWorkInBlocks;
    }

    public JoinAlgorithm algorithm() {
        return strategy.algorithm();
    }

    public JoinSide buildSide() {
        return buildSide;
    }

    public ConditionPlan conditions() {
        return conditions;
    }

    public int workers(Operation operation) {
        return operation.workers.countFor(inputs.rows());
    }

    public long memoryBound(Operation operation) {
        return MemoryBound.bound(this, operation);
    }

    /** Runs the algorithm, which hands {@code probe} the tasks of each round. */
    public void run(Operation operation, JoinMetrics metrics, Consumer<MatchTasks> probe) {
        // A long join has its vector kernels compiled at once. A first merge join has its scalar sorts to compile too.
        long scalarNanosPerRow = strategy instanceof Strategy.Merge ? 250 : 15;
        HandOverPolicy.expect(inputs.rows() * scalarNanosPerRow / workers(operation));
        new MatchRounds(operation, metrics, probe).nested(this::run);
    }

    private void run(MatchRounds rounds) {
        Operation operation = rounds.operation();
        TupleSource build = dropsDuplicates ? Deduplicator.drop(inputs.build(), operation) : inputs.build();
        TupleSource probe = inputs.probe();
        if (build.rows() == 0 || probe.rows() == 0) {
            return;
        }
        if (usesBloomFilter) {
            FilteringSource fewer = BlockedBloomFilter.of(build, statistics.distinct(), operation)
                    .applyTo(probe);
            // The sample counted each key once, but a few hot ones may be most of the rows.
            probe = spec.tuning().bloomFilter == Switch.ON || fewer.passRate(operation) < 2 * Planner.FEW_MATCHES
                    ? fewer
                    : probe;
        }
        if (usesBloomFilter || dropsDuplicates) {
            rounds.metrics().lap(JoinPhase.BUILD);
        }
        // An algorithm that gains from order checks for it, which takes one batch if there is none.
        JoinInputs given = inputs.with(build, probe);
        rounds.metrics().buildRows =
                strategy.run(conditions.normalizedKey().mayAscend() ? given.ascending() : given, rounds);
    }
}

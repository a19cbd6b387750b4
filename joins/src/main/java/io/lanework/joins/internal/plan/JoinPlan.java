package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.InlineFormat;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.joins.internal.flow.JoinMetrics;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.inequality.AsOfMerge;
import io.lanework.joins.internal.inequality.IndexedJoin;
import io.lanework.joins.internal.inequality.InequalityJoin;
import io.lanework.joins.internal.inequality.InequalityMatch;
import io.lanework.joins.internal.keys.KeyFilter;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.match.Deduplicator;
import io.lanework.joins.internal.match.JoinInputs;
import io.lanework.joins.internal.match.MatchRounds;
import io.lanework.joins.internal.match.MatchTasks;
import io.lanework.joins.internal.match.NoPartitionJoin;
import io.lanework.joins.internal.match.RadixHashJoin;
import io.lanework.joins.internal.match.RowMover;
import io.lanework.joins.internal.match.SortMergeJoin;
import io.lanework.joins.internal.match.Strategy;
import io.lanework.joins.internal.output.CarriedColumns;
import io.lanework.joins.internal.output.SidePlan;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.HandOverPolicy;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All choices for one run of a join. Making a plan reads the keys, but keeps nothing that grows with them. */
public final class JoinPlan {
    final JoinSpec spec;
    public final ConditionPlan conditions;
    public final JoinSide buildSide;
    final JoinInputs inputs;
    final KeyStatistics statistics;

    /** The most memory that was in use before the planning, such as for copies of a side. */
    final long bytesHeld;

    final Strategy strategy;
    final String reason;
    final boolean usesBloomFilter;
    private final boolean mayWorkInBlocks;

    /** The share of duplicates among the first build rows, or NaN if it was not looked at. */
    final double duplicates;

    final boolean dropsDuplicates;

    private final SidePlan leftOutput;
    private final SidePlan rightOutput;

    /**
     * @param keys gives the keys of a side, as {@code given} has them made
     * @param takingPart gives the rows of those keys, as bitmaps in all of which they are set
     * @param keysAreWhole whether those are all rows that take part in {@code spec}, on all of its keys
     */
    public JoinPlan(
            JoinSpec spec,
            ConditionPlan given,
            Selectivities selectivities,
            Function<JoinSide, TupleSource> keys,
            Function<JoinSide, List<Bitmap>> takingPart,
            boolean keysAreWhole,
            Operation operation) {
        this.spec = spec;
        bytesHeld = operation.memory.meter().peakBytes();

        TupleSource left = keys.apply(JoinSide.LEFT);
        TupleSource right = keys.apply(JoinSide.RIGHT);
        JoinSide usual = chooseBuildSide(
                spec,
                Math.min(left.rows(), spec.rowsTakingPart(JoinSide.LEFT)),
                Math.min(right.rows(), spec.rowsTakingPart(JoinSide.RIGHT)));
        KeyStatistics ofUsual = usual == JoinSide.LEFT
                ? new KeyStatistics(left, right, operation)
                : new KeyStatistics(right, left, operation);
        InequalityPlanner inequalities = new InequalityPlanner(spec, given, selectivities, takingPart, operation);
        String byInequalities = inequalities.reason(usual, ofUsual);
        buildSide = byInequalities == null ? usual : inequalities.buildSide(usual);
        TupleSource build = buildSide == JoinSide.LEFT ? left : right;
        TupleSource probe = buildSide == JoinSide.LEFT ? right : left;

        statistics = buildSide == usual ? ofUsual : new KeyStatistics(build, probe, operation);
        Planner planner = new Planner(spec, given, buildSide, inputsOf(given, build, probe), statistics, operation);
        Planner.Choice choice = byInequalities == null
                ? planner.choose(probingYieldsOrder())
                : inequalities.choose(buildSide, statistics, byInequalities);
        reason = choice.reason();
        usesBloomFilter = byInequalities == null && planner.usesBloomFilter(choice.strategy());

        boolean mayInline = keysAreWhole
                && !given.areExact()
                && !usesBloomFilter
                && choice.strategy() instanceof NoPartitionJoin whole
                && whole.table().isHashed()
                && !statistics.bothRoughlyAscend();
        conditions = choice.strategy() instanceof InequalityJoin join
                ? given.after(join.match())
                : mayInline ? given.inlined(spec, buildSide, operation) : given;
        NormalizedKey normalized = conditions.normalizedKey();
        boolean inlined = !normalized.equals(given.normalizedKey());
        inputs = inlined
                ? inputsOf(conditions, normalized.source(buildSide, spec), normalized.source(buildSide.other(), spec))
                : inputsOf(given, build, probe);
        strategy = inlined && normalized.width() > Long.BYTES
                ? new NoPartitionJoin(
                        new InlineFormat(normalized.width()),
                        new KeyStatistics(inputs.build(), inputs.probe(), operation).distinct())
                : choice.strategy();
        boolean oneRowPerKey = inputs.oneRowPerKey();
        mayWorkInBlocks = algorithm() == JoinAlgorithm.RADIX_HASH && operation.memory.limit() < Long.MAX_VALUE;

        // One table drops duplicates by itself, and declared partitions need their rows where they are.
        boolean moves =
                (strategy instanceof RadixHashJoin radix && radix.plan() != null) || strategy instanceof SortMergeJoin;
        Switch drop = oneRowPerKey && moves ? spec.tuning.dropDuplicates : Switch.OFF;
        duplicates = drop == Switch.AUTO ? Deduplicator.shareInFirstRows(build, operation) : Double.NaN;
        boolean hasRoom = operation.spill().isAllowed()
                || (long) build.rows() * inputs.width() <= operation.memory.available() / 8;
        dropsDuplicates = drop == Switch.ON || (duplicates >= Deduplicator.WORTHWHILE && hasRoom);

        for (int column : spec.tuning.materializations.keySet()) {
            TuningChecks.refuseIf(
                    !spec.output.columns().isEmpty()
                            && column >= spec.output.columns().size(),
                    "sets the materialization of output column " + column,
                    "the join selects only " + spec.output.columns().size(),
                    "count from 0");
        }
        leftOutput = OutputPlanner.choose(this, JoinSide.LEFT, operation);
        rightOutput = OutputPlanner.choose(this, JoinSide.RIGHT, operation);
    }

    private JoinInputs inputsOf(ConditionPlan plan, TupleSource build, TupleSource probe) {
        NormalizedKey normalized = plan.normalizedKey();
        return new JoinInputs(
                build,
                probe,
                ascends(normalized, buildSide),
                ascends(normalized, buildSide.other()),
                plan.needOneRowPerKey(spec.kind, buildSide),
                mergeYieldsOrder(normalized),
                spec.partitions.isEmpty()
                        ? List.of()
                        : List.of(spec.partitions.get(buildSide), spec.partitions.get(buildSide.other())),
                0,
                RowMover.NONE,
                RowMover.NONE);
    }

    public SidePlan output(JoinSide side) {
        return side == JoinSide.LEFT ? leftOutput : rightOutput;
    }

    /**
     * Builds the smaller side. But a one-sided kind gains shortcuts if its own side probes, and left-row order comes free if
     * the left side does, so those are built only if they are much the smaller.
     */
    private static JoinSide chooseBuildSide(JoinSpec spec, long leftRows, long rightRows) {
        if (spec.tuning.buildSide != null) {
            return spec.tuning.buildSide;
        }
        OutputShape shape = OutputShape.of(spec.kind);
        if (shape == OutputShape.RIGHT_ROWS) {
            return 2 * rightRows < leftRows ? JoinSide.RIGHT : JoinSide.LEFT;
        }
        boolean leftShouldProbe = shape != OutputShape.PAIRS || spec.order == JoinOrder.LEFT_ROWS;
        return (leftShouldProbe ? 2 : 1) * leftRows < rightRows ? JoinSide.LEFT : JoinSide.RIGHT;
    }

    private boolean ascends(NormalizedKey normalized, JoinSide side) {
        return spec.sorted.contains(side) && normalized.isPacked();
    }

    private boolean mergeYieldsOrder(NormalizedKey normalized) {
        return spec.kind == JoinKind.INNER
                && spec.order == JoinOrder.KEYS
                && normalized.sortsAsKeys()
                && normalized.keys().equals(spec.keys());
    }

    private boolean probingYieldsOrder() {
        return spec.kind == JoinKind.INNER && spec.order == JoinOrder.LEFT_ROWS && buildSide == JoinSide.RIGHT;
    }

    /** Whether the rows must be sorted to come in the order that the caller wants. */
    public boolean needsSorting() {
        return switch (spec.order) {
            case ANY -> false;
            case LEFT_ROWS ->
                OutputShape.of(spec.kind) == OutputShape.PAIRS
                        && !((probingYieldsOrder() || completesProbeRows()) && keepsProbeOrder());
            case KEYS ->
                !(inputs.ordered() && (algorithm() == JoinAlgorithm.M_WAY || algorithm() == JoinAlgorithm.M_PASS));
        };
    }

    /** Whether a left join can emit a row without a partner at once: each batch of pairs has all that there are for some consecutive left rows. */
    public boolean completesProbeRows() {
        return spec.kind == JoinKind.LEFT
                && spec.asOf() != null
                && spec.tuning.batchSize == Segments.BATCH
                && spec.rows(buildSide) > 0;
    }

    private boolean keepsProbeOrder() {
        return strategy instanceof NoPartitionJoin
                || (strategy instanceof InequalityJoin join && join.keepsProbeOrder());
    }

    /** The strategy, if it can count the partners without listing them. */
    public @Nullable IndexedJoin counter() {
        return strategy instanceof IndexedJoin join
                        && join.match().goal() == InequalityMatch.Goal.ALL
                        && conditions.areExact()
                        && OutputShape.of(spec.kind) == OutputShape.PAIRS
                ? join
                : null;
    }

    /** Whether a semi join can emit each probe row as it is found: it gets at most one partner, and no order is wanted. */
    public boolean emitsAtOnce() {
        return inputs.oneRowPerKey()
                && !mayWorkInBlocks
                && algorithm() != JoinAlgorithm.INEQUALITY
                && spec.order == JoinOrder.ANY;
    }

    public JoinAlgorithm algorithm() {
        return strategy.algorithm();
    }

    public int workers(Operation operation) {
        return operation.workers.countFor(inputs.rows());
    }

    /** Runs the algorithm, which hands {@code probe} the tasks of each round. */
    public void run(
            Operation operation, Function<JoinSide, RowMover> movers, JoinMetrics metrics, Consumer<MatchTasks> probe) {
        // A long join has its vector kernels compiled at once. A first merge join has its scalar sorts to compile too.
        long scalarNanosPerRow =
                strategy instanceof SortMergeJoin || strategy instanceof IndexedJoin || strategy instanceof AsOfMerge
                        ? 250
                        : 15;
        HandOverPolicy.expect(inputs.rows() * scalarNanosPerRow / workers(operation));
        new MatchRounds(operation, metrics, probe).nested(rounds -> run(movers, rounds));
    }

    private void run(Function<JoinSide, RowMover> movers, MatchRounds rounds) {
        Operation operation = rounds.operation();
        TupleSource build = dropsDuplicates
                ? Deduplicator.drop(inputs.build(), operation)
                : withPayloads(buildSide, inputs.build());
        TupleSource probe = withPayloads(buildSide.other(), inputs.probe());
        if (build.rows() == 0 || probe.rows() == 0) {
            return;
        }
        if (usesBloomFilter) {
            KeyFilter filter = KeyFilter.of(build, statistics.distinct(), operation);
            // The sample counted each key once, but a few hot ones may be most of the rows.
            probe = spec.tuning.bloomFilter == Switch.ON || filter.passRate(probe, operation) < 2 * Planner.FEW_MATCHES
                    ? filter.applyTo(probe)
                    : probe;
        }
        if (usesBloomFilter || dropsDuplicates) {
            rounds.metrics().lap(JoinPhase.BUILD);
        }

        JoinInputs given = new JoinInputs(
                build,
                probe,
                checksOrder(buildSide),
                checksOrder(buildSide.other()),
                inputs.oneRowPerKey(),
                (inputs.ordered() || probingYieldsOrder()) && !needsSorting(),
                inputs.declared(),
                output(buildSide).payloadBits(),
                movers.apply(buildSide),
                movers.apply(buildSide.other()));
        rounds.metrics().buildRows = strategy.run(given, rounds);
    }

    private TupleSource withPayloads(JoinSide side, TupleSource withRowIds) {
        CarriedColumns carried = output(side).carried();
        return carried == null ? withRowIds : conditions.normalizedKey().source(side, spec, carried::attachTo);
    }

    /** An algorithm that gains from order checks for it, which takes one batch if there is none. It goes by the row ids. */
    private boolean checksOrder(JoinSide side) {
        return conditions.normalizedKey().mayAscend() && output(side).keepsRowIds();
    }
}

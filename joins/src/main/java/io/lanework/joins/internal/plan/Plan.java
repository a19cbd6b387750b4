package io.lanework.joins.internal.plan;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.joins.internal.flow.Shape;
import io.lanework.joins.internal.keys.Duplicates;
import io.lanework.joins.internal.keys.Prefiltered;
import io.lanework.joins.internal.keys.Word;
import io.lanework.joins.internal.keys.WordFilter;
import io.lanework.joins.internal.match.Inputs;
import io.lanework.joins.internal.match.Rounds;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.kernels.internal.simd.HandOver;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Source;
import java.util.function.Function;

/** All choices for one run of a join. Making a plan reads the keys, but keeps nothing that grows with them. */
public final class Plan {
    final Spec spec;
    final Predicates predicates;
    final JoinSide buildSide;
    final Inputs inputs;
    final Traits traits;
    final Strategy strategy;
    final String reason;
    final boolean prefilters;
    private final boolean mayWorkInBlocks;

    /** The share of duplicates among the first build rows, or NaN if it was not looked at. */
    final double duplicates;

    final boolean dropsDuplicates;

    /** @param words gives the words of a side, as {@code predicates} has them made */
    public Plan(Spec spec, Predicates predicates, Function<JoinSide, Source> words, Operation operation) {
        this.spec = spec;
        this.predicates = predicates;
        Source left = words.apply(JoinSide.LEFT);
        Source right = words.apply(JoinSide.RIGHT);
        buildSide = chooseBuildSide(spec, left.rows(), right.rows());
        Source build = buildSide == JoinSide.LEFT ? left : right;
        Source probe = buildSide == JoinSide.LEFT ? right : left;

        Shape shape = Shape.of(spec.kind());
        boolean oneRowAWord = shape != Shape.PAIRS && shape.keptSide() != buildSide && predicates.areExact();
        inputs = new Inputs(
                build, probe, ascends(buildSide), ascends(buildSide.other()), oneRowAWord, mergeYieldsOrder());
        traits = new Traits(build, probe, operation);
        Planner planner = new Planner(spec, predicates, buildSide, inputs, traits, operation);
        Planner.Choice choice = planner.choose(probingYieldsOrder());
        strategy = choice.strategy();
        reason = choice.reason();
        prefilters = planner.prefilters();
        mayWorkInBlocks = algorithm() == JoinAlgorithm.RADIX_HASH && operation.memoryLimit() < Long.MAX_VALUE;

        // One table drops duplicates by itself, and declared partitions need their rows where they are.
        boolean moves = strategy instanceof Strategy.Cut || strategy instanceof Strategy.Merge;
        Switch drop = oneRowAWord && moves ? spec.tuning().dropDuplicates : Switch.OFF;
        duplicates = drop == Switch.AUTO ? Duplicates.shareInFirstRows(build, operation) : Double.NaN;
        boolean hasRoom = operation.canSpill() || (long) build.rows() * inputs.width() <= operation.available() / 8;
        dropsDuplicates = drop == Switch.ON || (duplicates >= Duplicates.WORTHWHILE && hasRoom);
    }

    /**
     * Builds the smaller side. But a one-sided kind gains shortcuts if its own side probes, and left-row order comes free if
     * the left side does, so those are built only if they are much the smaller.
     */
    private static JoinSide chooseBuildSide(Spec spec, long leftRows, long rightRows) {
        if (spec.tuning().buildSide != null) {
            return spec.tuning().buildSide;
        }
        Shape shape = Shape.of(spec.kind());
        if (shape == Shape.RIGHT_ROWS) {
            return 2 * rightRows < leftRows ? JoinSide.RIGHT : JoinSide.LEFT;
        }
        boolean leftShouldProbe = shape != Shape.PAIRS || spec.order() == JoinOrder.LEFT_ROWS;
        return (leftShouldProbe ? 2 : 1) * leftRows < rightRows ? JoinSide.LEFT : JoinSide.RIGHT;
    }

    private boolean ascends(JoinSide side) {
        return spec.sorted().contains(side) && predicates.word().isPacked();
    }

    private boolean mergeYieldsOrder() {
        Word word = predicates.word();
        return spec.kind() == JoinKind.INNER
                && spec.order() == JoinOrder.KEYS
                && word.sortsAsKeys()
                && word.keys().equals(spec.keys());
    }

    private boolean probingYieldsOrder() {
        return spec.kind() == JoinKind.INNER && spec.order() == JoinOrder.LEFT_ROWS && buildSide == JoinSide.RIGHT;
    }

    /** Whether the rows must be sorted to come in the order that the caller wants. */
    public boolean needsSorting() {
        return switch (spec.order()) {
            case ANY -> false;
            case LEFT_ROWS ->
                Shape.of(spec.kind()) == Shape.PAIRS
                        && !(probingYieldsOrder() && algorithm() == JoinAlgorithm.NO_PARTITION_HASH);
            case KEYS ->
                !(mergeYieldsOrder() && (algorithm() == JoinAlgorithm.M_WAY || algorithm() == JoinAlgorithm.M_PASS));
        };
    }

    /** Whether each probe row gets at most one partner. */
    public boolean findsEachRowOnce() {
        return inputs.oneRowAWord() && !mayWorkInBlocks;
    }

    public JoinAlgorithm algorithm() {
        return strategy.algorithm();
    }

    public JoinSide buildSide() {
        return buildSide;
    }

    public Predicates predicates() {
        return predicates;
    }

    public int workers(Operation operation) {
        return operation.workersFor(inputs.rows());
    }

    /** Tells how long this join would take on scalar kernels, so that a long one has its vector kernels compiled at once. */
    public void announce(Operation operation) {
        // A first merge join has to compile its scalar sorts and merges too, which starting at once largely saves.
        long nanosARow = strategy instanceof Strategy.Merge ? 250 : 15;
        HandOver.expect(inputs.rows() * nanosARow / workers(operation));
    }

    public long memoryBound(Operation operation) {
        return Footprint.bound(this, operation);
    }

    /** Runs the algorithm, unless a side is empty and there is nothing to match. */
    public void run(Rounds rounds) {
        Operation operation = rounds.operation();
        Source build = dropsDuplicates ? Duplicates.drop(inputs.build(), operation) : inputs.build();
        Source probe = inputs.probe();
        if (build.rows() == 0 || probe.rows() == 0) {
            return;
        }
        if (prefilters) {
            Prefiltered fewer = new Prefiltered(probe, WordFilter.of(build, traits.distinct(), operation));
            // The sample counted each word once, but a few hot ones may be most of the rows.
            probe = spec.tuning().bloomFilter == Switch.ON || fewer.passRate(operation) < 2 * Planner.FEW_MATCHES
                    ? fewer
                    : probe;
        }
        if (prefilters || dropsDuplicates) {
            rounds.tally().lap(JoinPhase.BUILD);
        }
        rounds.tally().built(strategy.run(inputs.with(build, probe), rounds));
    }
}

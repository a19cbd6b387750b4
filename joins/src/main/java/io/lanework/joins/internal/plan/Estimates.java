package io.lanework.joins.internal.plan;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.filter.Filter;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.flow.Shape;
import io.lanework.joins.internal.keys.Sample;
import io.lanework.joins.internal.keys.Word;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.Key;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.kernels.internal.work.Operation;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SplittableRandom;

/** The selectivity of each condition: the share of all pairs of a left and a right row that pass it. Sampled when wanted. */
public final class Estimates {
    private static final int PAIRS_DRAWN = 256;

    /** The caller's predicate is promised pairs with equal keys, so it cannot be sampled. */
    private static final double UNKNOWN_PREDICATE = 0.5;

    private record Estimate(double selectivity, boolean hasHotValue) {}

    private final IdentityHashMap<Condition, Estimate> known = new IdentityHashMap<>();
    private final Spec spec;
    private final Filter filter;
    private final Operation operation;

    public Estimates(Spec spec, Filter filter, Operation operation) {
        this.spec = spec;
        this.filter = filter;
        this.operation = operation;
    }

    public double selectivity(Condition condition) {
        return condition.estimate().isPresent() ? condition.estimate().getAsDouble() : sample(condition).selectivity;
    }

    /**
     * Whether matching on this key alone gives about one candidate a row. A value that is hot on one side rules that out,
     * since a few copies that the other side's sample missed would multiply it.
     */
    boolean suffices(Key key) {
        double candidates = selectivity(key) * spec.rows(JoinSide.LEFT) * spec.rows(JoinSide.RIGHT);
        return candidates <= spec.inputRows() && (key.estimate().isPresent() || !sample(key).hasHotValue);
    }

    private Estimate sample(Condition condition) {
        if (spec.rows(JoinSide.LEFT) == 0 || spec.rows(JoinSide.RIGHT) == 0) {
            return new Estimate(0, false);
        }
        return known.computeIfAbsent(condition, _ -> switch (condition) {
            case Key key -> sampleWords(key);
            case Condition.Compared compared -> new Estimate(samplePairs(compared), false);
            case Condition.Custom _ -> new Estimate(UNKNOWN_PREDICATE, false);
        });
    }

    /** Two samples of a few times the square root of the rows share a handful of values, even if the key is unique. */
    private Estimate sampleWords(Key key) {
        Word word = Word.hashOf(List.of(key));
        int count = (int) (3 * Math.sqrt((double) spec.inputRows())) + 64;
        Sample left = Sample.of(word.source(JoinSide.LEFT, spec), count, 1, operation);
        Sample right = Sample.of(word.source(JoinSide.RIGHT, spec), count, 2, operation);
        return new Estimate(
                left.pairsWith(right) / ((double) left.drawn() * right.drawn()),
                left.hasHotWord() || right.hasHotWord());
    }

    private double samplePairs(Condition condition) {
        SplittableRandom random = new SplittableRandom(0);
        Pairs pairs = new Pairs(Shape.PAIRS);
        for (; pairs.size < PAIRS_DRAWN; pairs.size++) {
            pairs.left[pairs.size] = random.nextInt(spec.rows(JoinSide.LEFT));
            pairs.right[pairs.size] = random.nextInt(spec.rows(JoinSide.RIGHT));
        }
        filter.of(List.of(condition)).get().accept(pairs);
        return (double) pairs.size / PAIRS_DRAWN;
    }
}

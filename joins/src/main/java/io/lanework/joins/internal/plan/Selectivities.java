package io.lanework.joins.internal.plan;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.filter.PairFilters;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.keys.KeySample.Overlap;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SplittableRandom;

/** The selectivity of each condition: the share of all pairs of a left and a right row that pass it. Sampled when wanted. */
public final class Selectivities {
    private static final int PAIRS_DRAWN = 256;

    /** The caller's predicate is promised pairs with equal keys, so it cannot be sampled. */
    private static final double UNKNOWN_PREDICATE = 0.5;

    private final IdentityHashMap<Condition, Overlap> known = new IdentityHashMap<>();
    private final JoinSpec spec;
    private final PairFilters filter;
    private final Operation operation;

    public Selectivities(JoinSpec spec, PairFilters filter, Operation operation) {
        this.spec = spec;
        this.filter = filter;
        this.operation = operation;
    }

    /** Without a sample, a condition without an estimate is taken to pass half of its pairs. */
    public static double assumed(Condition condition) {
        return condition.estimate().orElse(UNKNOWN_PREDICATE);
    }

    public double selectivity(Condition condition) {
        return condition.estimate().isPresent()
                ? condition.estimate().getAsDouble()
                : sample(condition).share();
    }

    /**
     * Whether matching on this key alone gives about one candidate a row. A value that is hot on one side rules that out,
     * since a few copies that the other side's sample missed would multiply it.
     */
    boolean suffices(KeyCondition key) {
        double candidates = selectivity(key) * spec.rows(JoinSide.LEFT) * spec.rows(JoinSide.RIGHT);
        return candidates <= spec.inputRows()
                && (key.estimate().isPresent() || !sample(key).hasHotKey());
    }

    private Overlap sample(Condition condition) {
        if (spec.rows(JoinSide.LEFT) == 0 || spec.rows(JoinSide.RIGHT) == 0) {
            return new Overlap(0, false);
        }
        return known.computeIfAbsent(condition, _ -> switch (condition) {
            case KeyCondition key -> {
                NormalizedKey hash = NormalizedKey.hashOf(List.of(key));
                yield Overlap.of(hash.source(JoinSide.LEFT, spec), hash.source(JoinSide.RIGHT, spec), operation);
            }
            case Condition.Compared compared -> new Overlap(samplePairs(List.of(compared), PAIRS_DRAWN), false);
            case Condition.Custom _, Condition.AsOf _ -> new Overlap(UNKNOWN_PREDICATE, false);
        });
    }

    /** The share of all pairs that pass some comparisons together, which those of each do not tell. */
    double jointly(List<Condition> comparisons) {
        return spec.rows(JoinSide.LEFT) == 0 || spec.rows(JoinSide.RIGHT) == 0
                ? 0
                : samplePairs(comparisons, Segments.BATCH);
    }

    private double samplePairs(List<Condition> conditions, int count) {
        SplittableRandom random = new SplittableRandom(0);
        RowPairs pairs = new RowPairs();
        for (; pairs.size < count; pairs.size++) {
            pairs.left[pairs.size] = random.nextInt(spec.rows(JoinSide.LEFT));
            pairs.right[pairs.size] = random.nextInt(spec.rows(JoinSide.RIGHT));
        }
        filter.of(conditions).accept(pairs);
        return (double) pairs.size / count;
    }
}

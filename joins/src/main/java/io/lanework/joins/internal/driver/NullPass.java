package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.keys.RowSet;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.joins.internal.spec.KeyCondition.Nulls;
import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * The steps by which null-aware kinds find the left rows that <em>might</em> have a partner: a right row passes the residuals, and
 * in each key is equal or meets a null.
 *
 * <p>Each key splits the pairs three ways: the probe value is null; only the build value is; or neither is, and they must be equal.
 * When all keys are decided, what remains is a semi join of some {@link NullPattern}s of each side, on some of the keys. A branch
 * ends once a side has no pattern left, or all its left rows are settled, so the work follows the nulls that really occur. A branch with few pairs
 * is not split further, but runs as a nested loop over the keys that are left.
 */
public final class NullPass {
    /** Trying so many pairs takes about as long as planning a step. */
    private static final int FEW_PAIRS = 1 << 13;

    private final JoinSpec spec;
    private final List<KeyCondition> keys;

    /** Each key as a filter that passes the pairs which might be equal in it. */
    private final List<KeyCondition> lenientKeys = new ArrayList<>();

    private final MatchFlags leftFlags;
    private final JoinSide buildSide;
    private final Deque<Step> branches = new ArrayDeque<>();

    NullPass(
            JoinSpec spec, MatchFlags leftFlags, JoinSide buildSide, List<NullPattern> build, List<NullPattern> probe) {
        this.spec = spec;
        keys = spec.keys();
        for (KeyCondition key : keys) {
            lenientKeys.add(
                    key.nulls() == Nulls.UNKNOWN
                            ? new KeyCondition(key.columns(), Nulls.PASS, key.floats(), OptionalDouble.of(0.5))
                            : key);
        }
        this.leftFlags = leftFlags;
        this.buildSide = buildSide;
        follow(0, new BitSet(), build, probe);
    }

    public static boolean appliesTo(JoinKind kind) {
        return kind == JoinKind.MARK || kind == JoinKind.NULL_AWARE_ANTI;
    }

    public static boolean isNeeded(JoinSpec spec) {
        return appliesTo(spec.kind)
                && spec.keys().stream()
                        .anyMatch(key -> key.nulls() == Nulls.UNKNOWN
                                && (key.columns().left().validity() != null
                                        || key.columns().right().validity() != null));
    }

    /** Returns the next semi join, or null after the last. */
    @Nullable
    Step next() {
        while (!branches.isEmpty()) {
            Step branch = branches.pop().withoutSettledPatterns();
            // With every key equal, it would be the first pass again.
            if (branch.patterns(JoinSide.LEFT).isEmpty() || branch.equalKeys.cardinality() == keys.size()) {
                continue;
            }
            if (branch.decidedKeys == keys.size() || branch.isWorthANestedLoop()) {
                return branch;
            }
            split(branch);
        }
        return null;
    }

    /** The branches with nulls come first, since they compare less and so settle more. */
    private void split(Step branch) {
        int key = branch.decidedKeys;
        BitSet alsoEqual = (BitSet) branch.equalKeys.clone();
        alsoEqual.set(key);
        List<NullPattern> presentProbes = where(branch.probe, key, false);
        follow(key + 1, alsoEqual, where(branch.build, key, false), presentProbes);
        follow(key + 1, branch.equalKeys, where(branch.build, key, true), presentProbes);
        follow(key + 1, branch.equalKeys, branch.build, where(branch.probe, key, true));
    }

    private static List<NullPattern> where(List<NullPattern> patterns, int key, boolean isNull) {
        return patterns.stream()
                .filter(pattern -> pattern.nullKeys.get(key) == isNull)
                .toList();
    }

    private void follow(int decidedKeys, BitSet equalKeys, List<NullPattern> build, List<NullPattern> probe) {
        if (!build.isEmpty() && !probe.isEmpty()) {
            branches.push(new Step(this, decidedKeys, equalKeys, build, probe));
        }
    }

    /** Some rows of each side, and those of the first {@code decidedKeys} keys in which they must be equal. */
    public record Step(
            NullPass pass, int decidedKeys, BitSet equalKeys, List<NullPattern> build, List<NullPattern> probe) {

        List<NullPattern> patterns(JoinSide side) {
            return side == pass.buildSide ? build : probe;
        }

        private long size(JoinSide side) {
            return patterns(side).stream()
                    .mapToLong(pattern -> pattern.rows.size())
                    .sum();
        }

        private Step withoutSettledPatterns() {
            List<NullPattern> open = patterns(JoinSide.LEFT).stream()
                    .filter(pattern -> pattern.hasOpenRow(pass.leftFlags))
                    .toList();
            boolean buildsLeft = pass.buildSide == JoinSide.LEFT;
            // A table of build rows is kept for later batches, and known by its patterns.
            return buildsLeft && !open.isEmpty()
                    ? this
                    : new Step(pass, decidedKeys, equalKeys, buildsLeft ? open : build, buildsLeft ? probe : open);
        }

        private boolean isWorthANestedLoop() {
            return build.size() + probe.size() > 2 && size(JoinSide.LEFT) * size(JoinSide.RIGHT) <= FEW_PAIRS;
        }

        /** The keys that rows are looked up by. */
        List<KeyCondition> equal() {
            return equalKeys.stream().mapToObj(pass.keys::get).toList();
        }

        /** Those, and the keys that are still to be decided pair by pair. */
        List<KeyCondition> compared() {
            List<KeyCondition> compared = new ArrayList<>(equal());
            compared.addAll(pass.lenientKeys.subList(decidedKeys, pass.keys.size()));
            return compared;
        }

        /** Whether all pairs pass, so that no join is needed. */
        public boolean comparesNothing() {
            return compared().isEmpty() && pass.spec.residuals().isEmpty();
        }

        /** Does the work of a step that {@link #comparesNothing}. */
        public void settleAll(Operation operation) {
            for (NullPattern pattern : patterns(JoinSide.LEFT)) {
                pattern.rows.shareWords(
                        operation, (firstRow, rows) -> pass.leftFlags.settle(firstRow, rows, MatchFlags.UNKNOWN));
                pattern.markSettled();
            }
        }

        /** The rows of a side, without the left rows that are settled. The smaller side's are a list, and so plan as few. */
        RowSet rows(JoinSide side, Operation operation) {
            List<RowSet> sets =
                    patterns(side).stream().map(pattern -> pattern.rows).toList();
            RowSet.Selector takesPart = side == JoinSide.LEFT ? pass.leftFlags::openOf : RowSet.Selector.ALL;
            return RowSet.union(sets, takesPart, 2 * size(side.other()), operation);
        }
    }
}

package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The steps by which null-aware kinds find the left rows that <em>might</em> have a partner: a right row passes the residuals, and
 * in each key is equal or meets a null.
 *
 * <p>Each key splits the pairs three ways: the probe value is null; only the build value is; or neither is, and they must be equal.
 * When all keys are decided, what remains is a semi join of some {@link NullPattern}s of each side, on some of the keys. A branch
 * ends once a side has no pattern left, or all its left rows are settled, so the work follows the nulls that really occur.
 */
public final class NullPass {
    private final JoinSpec spec;
    private final MatchFlags leftFlags;
    private final JoinSide buildSide;
    private final Deque<Step> branches = new ArrayDeque<>();

    NullPass(
            JoinSpec spec, MatchFlags leftFlags, JoinSide buildSide, List<NullPattern> build, List<NullPattern> probe) {
        this.spec = spec;
        this.leftFlags = leftFlags;
        this.buildSide = buildSide;
        follow(0, new BitSet(), build, probe);
    }

    public static boolean appliesTo(JoinKind kind) {
        return kind == JoinKind.MARK || kind == JoinKind.NULL_AWARE_ANTI;
    }

    public static boolean isNeeded(JoinSpec spec) {
        return appliesTo(spec.kind())
                && spec.keys().stream()
                        .anyMatch(key -> !key.nullSafe()
                                && (key.columns().left().validity() != null
                                        || key.columns().right().validity() != null));
    }

    /** Returns the next semi join, or null after the last. */
    @Nullable
    Step next() {
        int keys = spec.keys().size();
        while (!branches.isEmpty()) {
            Step branch = branches.pop();
            if (branch.patterns(JoinSide.LEFT).stream().noneMatch(pattern -> pattern.hasOpenRow(leftFlags))) {
                continue;
            }
            if (branch.decidedKeys < keys) {
                split(branch);
            } else if (branch.equalKeys.cardinality()
                    < keys) { // with every key equal, it would be the first pass again
                return branch;
            }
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

        /** Lists the rows of a side as native ints, without the left rows that are settled. */
        MemorySegment rows(JoinSide side, Operation operation) {
            List<NullPattern> patterns = patterns(side);
            if (side == JoinSide.RIGHT
                    && equalKeys.isEmpty()
                    && pass.spec.residuals().isEmpty()) {
                return patterns.getFirst()
                        .rows
                        .asSlice(0, Integer.BYTES); // with nothing to compare, one row stands for all
            }
            MemorySegment rows = operation.spill.allocate(patterns.stream()
                    .mapToLong(pattern -> pattern.rows.byteSize())
                    .sum());
            long[] kept = {0};
            for (NullPattern pattern : patterns) {
                operation.workers.forEachBatch(0, pattern.size(), (first, count) -> {
                    for (long i = first; i < first + count; i++) {
                        rows.setAtIndex(Segments.INT, kept[0], pattern.row(i));
                        kept[0] += side == JoinSide.LEFT && pass.leftFlags.isSettled(pattern.row(i)) ? 0 : 1;
                    }
                });
            }
            return rows.asSlice(0, kept[0] * Integer.BYTES);
        }
    }
}

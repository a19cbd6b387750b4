package io.lanework.joins.internal.kind;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The pass that null-aware kinds make after all partners are known. It finds the left rows that <em>might</em> have one: a
 * right row passes the residuals, and in each key is equal or meets a null.
 *
 * <p>Each key with nulls splits the pairs three ways: the left value is null; only the right value is; or neither is, and
 * they must be equal. When all keys are decided, what remains is a semi join of two lists of rows on some of the keys. A
 * branch ends as soon as either list is empty, so the work follows the patterns of nulls that really occur.
 */
public final class NullPass {
    /** Runs a semi join into a kind, on some keys and all residuals, of two native lists of ascending int row ids. */
    public interface SemiJoin {
        void run(List<KeyCondition> keys, MemorySegment leftRows, MemorySegment rightRows, KindStage kind);
    }

    /** @param equal the keys before {@code nextKey} that must be equal */
    private record Branch(int nextKey, List<KeyCondition> equal, MemorySegment left, MemorySegment right) {}

    private final JoinSpec spec;
    private final List<KeyCondition> keys;
    private final MatchFlags flags;
    private final SemiJoin semiJoin;
    private final Operation operation;

    public NullPass(JoinSpec spec, MatchFlags flags, SemiJoin semiJoin, Operation operation) {
        this.spec = spec;
        this.flags = flags;
        this.semiJoin = semiJoin;
        this.operation = operation;
        keys = spec.keys();
    }

    public static boolean appliesTo(JoinKind kind) {
        return kind == JoinKind.MARK || kind == JoinKind.NULL_AWARE_ANTI;
    }

    public static boolean isNeeded(JoinSpec spec) {
        if (appliesTo(spec.kind())) {
            for (KeyCondition key : spec.keys()) {
                if (!key.nullSafe()
                        && (key.columns().left().validity() != null
                                || key.columns().right().validity() != null)) {
                    return true;
                }
            }
        }
        return false;
    }

    public void run() {
        follow(new Branch(0, List.of(), allRows(JoinSide.LEFT), allRows(JoinSide.RIGHT)));
    }

    private void follow(Branch branch) {
        List<KeyCondition> equal = new ArrayList<>(branch.equal);
        MemorySegment left = copy(branch.left);
        MemorySegment right = copy(branch.right);
        MemorySegment lefts = keep(left, row -> !flags.isSettled(row));
        MemorySegment rights = right;
        for (int i = branch.nextKey; i < keys.size() && lefts.byteSize() > 0 && rights.byteSize() > 0; i++) {
            KeyCondition key = keys.get(i);
            if (!key.matchesNulls()) {
                ColumnData leftColumn = key.columns().left();
                ColumnData rightColumn = key.columns().right();
                MemorySegment nulls = copy(lefts);
                lefts = keep(lefts, row -> !leftColumn.isNull(row));
                followUnless(key.nullSafe(), new Branch(i + 1, equal, keep(nulls, leftColumn::isNull), rights));
                operation.release(nulls);
                nulls = copy(rights);
                rights = keep(rights, row -> !rightColumn.isNull(row));
                followUnless(key.nullSafe(), new Branch(i + 1, equal, lefts, keep(nulls, rightColumn::isNull)));
                operation.release(nulls);
            }
            equal.add(key);
        }
        // With every key equal, this would be the join that has already been run.
        if (equal.size() < keys.size() && lefts.byteSize() > 0 && rights.byteSize() > 0) {
            join(equal, lefts, rights);
        }
        operation.release(left);
        operation.release(right);
    }

    private void followUnless(boolean nullDiffers, Branch branch) {
        if (!nullDiffers && branch.left.byteSize() > 0 && branch.right.byteSize() > 0) {
            follow(branch);
        }
    }

    private void join(List<KeyCondition> equal, MemorySegment lefts, MemorySegment rights) {
        if (equal.isEmpty() && spec.residuals().isEmpty()) {
            keep(lefts, row -> flags.settle(row, MatchFlags.UNKNOWN));
        } else {
            semiJoin.run(equal, lefts, rights, new UnknownMarker(flags));
        }
    }

    private MemorySegment allRows(JoinSide side) {
        int count = spec.rows(side);
        MemorySegment rows = operation.allocateOrSpill((long) count * Integer.BYTES);
        operation.forEachBatch(
                0, count, (first, size) -> Scan.of(Integer.BYTES).pick(size).sequence(first, size, rows, first));
        return rows;
    }

    private MemorySegment copy(MemorySegment rows) {
        return operation.copy(rows, operation.allocateOrSpill(rows.byteSize()));
    }

    /** Moves the rows that pass to the front of a list, and returns that part. */
    private MemorySegment keep(MemorySegment rows, IntPredicate test) {
        long[] kept = {0};
        operation.forEachBatch(0, rows.byteSize() / Integer.BYTES, (first, count) -> {
            for (int i = 0; i < count; i++) {
                int row = rows.getAtIndex(Segments.INT, first + i);
                rows.setAtIndex(Segments.INT, kept[0], row);
                kept[0] += test.test(row) ? 1 : 0;
            }
        });
        return rows.asSlice(0, kept[0] * Integer.BYTES);
    }
}

package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.inequality.IndexedJoin;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.plan.MemoryBound;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** Counts the rows of a join, without listing many of them unless it has residuals that only a filter decides. */
public final class RowCounting {

    private RowCounting() {}

    public static long count(JoinSpec ordered, Workspace workspace) {
        ordered.checkOutput();
        JoinSpec spec = ordered.withEqualitiesAsKeys().with(copy -> {
            copy.order = JoinOrder.ANY;
            copy.output = OutputSpec.ROW_IDS;
        });
        long pairs = -1;
        try (Operation operation = Operation.begin(workspace)) {
            JoinDriver driver = JoinDriver.of(spec, operation);
            IndexedJoin ranges = driver.plan.counter();
            Sink counter = Sink.discarding(operation);
            boolean hasClasses = OutputShape.of(spec.kind) == OutputShape.PAIRS
                    && spec.residuals().isEmpty();
            if (ranges != null) {
                pairs = ranges.countPairs(operation);
            } else if (driver.emit(counter, hasClasses)) {
                return counter.rows();
            }
        }
        if (pairs >= 0) {
            return pairs + unmatched(spec, JoinSide.LEFT, workspace) + unmatched(spec, JoinSide.RIGHT, workspace);
        }
        try (Operation operation = Operation.begin(workspace)) {
            return countByClasses(spec.open(operation), operation);
        }
    }

    /** The count, or 0 if there is no room to find it. */
    static long forecast(JoinSpec spec, Workspace workspace) {
        try {
            return count(spec, workspace);
        } catch (MemoryLimitException e) {
            return 0;
        }
    }

    /**
     * Left rows with equal keys have the same first partner, which so names their class. A right row's own first partner
     * leads to its class, and it pairs with every left row there.
     */
    private static long countByClasses(JoinSpec spec, Operation operation) {
        operation.memory.reserve(MemoryBound.beforePlanning(spec, operation));
        FirstPartners ofLeft = FirstPartners.of(spec, JoinSide.LEFT, operation);
        FirstPartners ofRight = FirstPartners.of(spec, JoinSide.RIGHT, operation);
        MemorySegment sizes = operation.workers.fill(
                operation.spill().allocate((long) spec.rows(JoinSide.RIGHT) * Integer.BYTES), (byte) 0, 1);
        operation.workers.forEachBatch(0, spec.rows(JoinSide.LEFT), (first, count) -> {
            for (long row = first; row < first + count; row++) {
                int name = ofLeft.partnerOf(row);
                if (name >= 0) {
                    sizes.setAtIndex(Segments.INT, name, sizes.getAtIndex(Segments.INT, name) + 1);
                }
            }
        });
        long[] pairs = {0};
        operation.workers.forEachBatch(0, spec.rows(JoinSide.RIGHT), (first, count) -> {
            for (long row = first; row < first + count; row++) {
                int partner = ofRight.partnerOf(row);
                pairs[0] += partner < 0 ? 0 : sizes.getAtIndex(Segments.INT, ofLeft.partnerOf(partner));
            }
        });
        return pairs[0] + unmatched(spec, ofLeft.flags(), operation) + unmatched(spec, ofRight.flags(), operation);
    }

    /** The rows of a side that an outer join returns without a partner. */
    private static long unmatched(JoinSpec spec, MatchFlags flags, Operation operation) {
        DeferredRows deferred =
                KindStage.needsFlags(spec.kind, flags.side(), false) ? DeferredRows.of(spec, flags) : null;
        RowPairs batch = new RowPairs();
        long[] rows = {0};
        if (deferred != null) {
            operation.workers.forEachBatch(
                    0, flags.rows(), (first, count) -> rows[0] += deferred.select((int) first, count, batch).size);
        }
        return rows[0];
    }

    /** The same, from an anti join. */
    private static long unmatched(JoinSpec spec, JoinSide side, Workspace workspace) {
        JoinSpec anti = spec.forStep();
        anti.kind = side == JoinSide.LEFT ? JoinKind.LEFT_ANTI : JoinKind.RIGHT_ANTI;
        anti.tuning.buildSide = null;
        return KindStage.needsFlags(spec.kind, side, false) ? count(anti, workspace) : 0;
    }
}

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
import io.lanework.joins.internal.spec.SpecChecks;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.LongAdder;

/** Counts the rows of a join, without listing many of them unless it has residuals that only a filter decides. */
public final class RowCounting {

    private RowCounting() {}

    public static long count(JoinSpec ordered, Workspace workspace) {
        SpecChecks.checkWhole(ordered);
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
        Workers workers = operation.workers;
        int leftRows = spec.rows(JoinSide.LEFT);
        int rightRows = spec.rows(JoinSide.RIGHT);
        MemorySegment sizes = workers.fill(
                operation.spill().allocate((long) rightRows * Integer.BYTES), (byte) 0, workers.countFor(rightRows));
        workers.forEachChunk(leftRows, workers.countFor(leftRows), (_, from, to) -> {
            Tally tally = new Tally(sizes);
            workers.forEachBatch(from, to, (first, count) -> {
                for (long row = first; row < first + count; row++) {
                    tally.add(ofLeft.partnerOf(row));
                }
            });
            tally.flush();
        });
        LongAdder pairs = new LongAdder();
        workers.shareBatches(rightRows, workers.countFor(rightRows), (first, count) -> {
            long ofBatch = 0;
            for (long row = first; row < first + count; row++) {
                int partner = ofRight.partnerOf(row);
                ofBatch += partner < 0 ? 0 : sizes.getAtIndex(Segments.INT, ofLeft.partnerOf(partner));
            }
            pairs.add(ofBatch);
        });
        return pairs.sum() + unmatched(spec, ofLeft.flags(), operation) + unmatched(spec, ofRight.flags(), operation);
    }

    /** One worker's additions to shared counters. It holds those of recent classes back, so that workers do not queue for a hot one. */
    private static final class Tally {
        private static final VarHandle COUNTER =
                ValueLayout.JAVA_INT.withOrder(Segments.ORDER).varHandle();
        private static final int SLOTS = 1 << 12;

        private final MemorySegment sizes;
        private final int[] names = new int[SLOTS];
        private final int[] counts = new int[SLOTS];

        Tally(MemorySegment sizes) {
            this.sizes = sizes;
        }

        /** A negative name stands for no class. */
        void add(int name) {
            if (name >= 0) {
                int slot = name & (SLOTS - 1);
                if (names[slot] != name) {
                    flush(slot);
                    names[slot] = name;
                }
                counts[slot]++;
            }
        }

        void flush() {
            for (int slot = 0; slot < SLOTS; slot++) {
                flush(slot);
            }
        }

        private void flush(int slot) {
            if (counts[slot] > 0) {
                int _ = (int) COUNTER.getAndAdd(sizes, (long) names[slot] * Integer.BYTES, counts[slot]);
                counts[slot] = 0;
            }
        }
    }

    /** The rows of a side that an outer join returns without a partner. */
    private static long unmatched(JoinSpec spec, MatchFlags flags, Operation operation) {
        DeferredRows deferred =
                KindStage.needsFlags(spec.kind, flags.side(), false) ? DeferredRows.of(spec, flags) : null;
        LongAdder rows = new LongAdder();
        if (deferred != null) {
            operation.workers.forEachChunk(flags.rows(), operation.workers.countFor(flags.rows()), (_, from, to) -> {
                RowPairs batch = new RowPairs();
                operation.workers.forEachBatch(
                        from, to, (first, count) -> rows.add(deferred.select((int) first, count, batch).size));
            });
        }
        return rows.sum();
    }

    /** The same, from an anti join. */
    private static long unmatched(JoinSpec spec, JoinSide side, Workspace workspace) {
        JoinSpec anti = spec.forStep();
        anti.kind = side == JoinSide.LEFT ? JoinKind.LEFT_ANTI : JoinKind.RIGHT_ANTI;
        anti.tuning.buildSide = null;
        return KindStage.needsFlags(spec.kind, side, false) ? count(anti, workspace) : 0;
    }
}

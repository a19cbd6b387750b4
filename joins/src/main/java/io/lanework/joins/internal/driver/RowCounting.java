package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.kind.FirstPartners;
import io.lanework.joins.internal.plan.MemoryBound;
import io.lanework.joins.internal.sink.CallbackSink;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.joins.internal.spec.TuningValues;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Counts the rows of a join, in time linear in its input unless it has residuals. */
public final class RowCounting {
    /** Listing this many rows for each input row is still cheaper than the two further joins that avoid it. */
    private static final int ROWS_WORTH_LISTING = 2;

    private RowCounting() {}

    public static long count(JoinSpec ordered, Workspace workspace) {
        ordered.checkOutput();
        JoinSpec spec =
                ordered.withOrder(JoinOrder.ANY).withOutput(OutputSpec.ROW_IDS).withEqualitiesAsKeys();
        try (Operation operation = Operation.begin(workspace)) {
            return count(spec, operation);
        } catch (TooManyToList e) {
            try (Operation operation = Operation.begin(workspace)) {
                return countByClasses(spec, operation);
            }
        }
    }

    private static long count(JoinSpec spec, Operation operation) {
        JoinDriver driver = new JoinDriver(spec, operation);
        if (driver.returnsItsCandidates()) {
            return driver.countWithoutListing();
        }
        boolean mustList = OutputShape.of(spec.kind()) != OutputShape.PAIRS
                || !spec.residuals().isEmpty();
        long most = mustList ? Long.MAX_VALUE : ROWS_WORTH_LISTING * spec.inputRows();
        AtomicLong rows = new AtomicLong();
        Consumer<RowPairs> counter = batch -> {
            if (rows.addAndGet(batch.size) > most) {
                throw new TooManyToList();
            }
        };
        driver.run(new CallbackSink(counter, false, operation));
        return rows.get();
    }

    /** The count, or 0 if it cannot be had cheaply. */
    static long forecast(JoinSpec spec, Workspace workspace) {
        try {
            return spec.residuals().isEmpty() ? count(spec, workspace) : 0;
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
        FirstPartners ofLeft = firstPartners(spec, JoinSide.LEFT, operation);
        FirstPartners ofRight = firstPartners(spec, JoinSide.RIGHT, operation);
        MemorySegment sizes = operation.workers.fill(
                operation.spill().allocate((long) spec.rows(JoinSide.RIGHT) * Integer.BYTES), (byte) 0, 1);
        long loneLeft = spec.kind() == JoinKind.LEFT || spec.kind() == JoinKind.FULL ? 1 : 0;
        long loneRight = spec.kind() == JoinKind.RIGHT || spec.kind() == JoinKind.FULL ? 1 : 0;
        List<Bitmap> leftRestrictions = spec.restrictions(JoinSide.LEFT);
        List<Bitmap> rightRestrictions = spec.restrictions(JoinSide.RIGHT);
        long[] rows = {0};
        operation.workers.forEachBatch(0, spec.rows(JoinSide.LEFT), (first, count) -> {
            for (long row = first; row < first + count; row++) {
                int name = ofLeft.of(row);
                if (name < 0) {
                    rows[0] += takesPart(leftRestrictions, row) ? loneLeft : 0;
                } else {
                    sizes.setAtIndex(Segments.INT, name, sizes.getAtIndex(Segments.INT, name) + 1);
                }
            }
        });
        operation.workers.forEachBatch(0, spec.rows(JoinSide.RIGHT), (first, count) -> {
            for (long row = first; row < first + count; row++) {
                int partner = ofRight.of(row);
                rows[0] += partner < 0
                        ? (takesPart(rightRestrictions, row) ? loneRight : 0)
                        : sizes.getAtIndex(Segments.INT, ofLeft.of(partner));
            }
        });
        return rows[0];
    }

    private static boolean takesPart(List<Bitmap> restrictions, long row) {
        for (int i = 0; i < restrictions.size(); i++) {
            if (!restrictions.get(i).get(row)) {
                return false;
            }
        }
        return true;
    }

    private static FirstPartners firstPartners(JoinSpec spec, JoinSide side, Operation operation) {
        TuningValues tuning = spec.forStep().tuning();
        tuning.buildSide = side.other();
        tuning.predicateOrder = JoinTuning.PredicateOrder.KEYS_TOGETHER;
        tuning.dropDuplicates = JoinTuning.Switch.OFF;
        JoinSpec semi = spec.forStep()
                .withKind(side == JoinSide.LEFT ? JoinKind.LEFT_SEMI : JoinKind.RIGHT_SEMI)
                .withTuning(tuning);
        FirstPartners partners = new FirstPartners(side, spec.rows(side), operation);
        try (Operation step = operation.nested()) {
            new JoinDriver(semi, step).match(partners, new CallbackSink(_ -> {}, false, step));
        }
        return partners;
    }

    private static final class TooManyToList extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooManyToList() {
            super(null, null, false, false);
        }
    }
}

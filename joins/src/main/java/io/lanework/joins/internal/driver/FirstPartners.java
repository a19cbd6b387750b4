package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.internal.flow.JoinMetrics;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * The first partner of each row of a side. Rows with equal keys meet their candidates in the same order, so they agree.
 *
 * @param partners an int for each row, which is -1 if it has none
 */
record FirstPartners(MatchFlags flags, MemorySegment partners) {
    static FirstPartners of(JoinSpec spec, JoinSide side, Operation operation) {
        JoinSpec semi = spec.forStep();
        semi.kind = side == JoinSide.LEFT ? JoinKind.LEFT_SEMI : JoinKind.RIGHT_SEMI;
        semi.tuning.buildSide = side.other();
        semi.tuning.predicateOrder = JoinTuning.PredicateOrder.KEYS_TOGETHER;
        semi.tuning.dropDuplicates = JoinTuning.Switch.OFF;
        FirstPartners first = new FirstPartners(
                MatchFlags.allocate(side, spec.rows(side), operation),
                operation.workers.fill(
                        operation.spill().allocate((long) spec.rows(side) * Integer.BYTES),
                        (byte) -1,
                        operation.workers.countFor(spec.rows(side))));
        try (Operation step = operation.nested()) {
            new JoinDriver(semi, new JoinMetrics(), step).match(new KindStage(first.flags, first::record));
        }
        return first;
    }

    private void record(RowPairs pairs) {
        int[] rows = pairs.on(flags.side());
        int[] others = pairs.on(flags.side().other());
        for (int i = 0; i < pairs.size; i++) {
            if (flags.settle(rows[i], MatchFlags.MATCHED)) {
                partners.setAtIndex(Segments.INT, rows[i], others[i]);
            }
        }
    }

    /** Returns the partner of a row, or -1. */
    int partnerOf(long row) {
        return partners.getAtIndex(Segments.INT, row);
    }
}

package io.lanework.joins.internal.kind;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.function.UnaryOperator;

/** Records the first partner of each probe row. Rows with equal keys meet their candidates in the same order, so they agree. */
public final class FirstPartners implements KindStage {
    private final MatchFlags flags;
    private final MemorySegment partners;

    public FirstPartners(JoinSide side, int rows, Operation operation) {
        flags = MatchFlags.allocate(side, rows, operation);
        partners = operation.spill().allocate((long) rows * Integer.BYTES);
    }

    /** Returns the partner of a row, or -1. */
    public int of(long row) {
        return flags.isSettled((int) row) ? partners.getAtIndex(Segments.INT, row) : -1;
    }

    @Override
    public MatchFlags settled() {
        return flags;
    }

    @Override
    public UnaryOperator<RowPairs> newWorker() {
        return pairs -> {
            int[] rows = pairs.on(flags.side());
            int[] others = pairs.on(flags.side().other());
            for (int i = 0; i < pairs.size; i++) {
                if (flags.settle(rows[i], MatchFlags.MATCHED)) {
                    partners.setAtIndex(Segments.INT, rows[i], others[i]);
                }
            }
            pairs.size = 0;
            return pairs;
        };
    }
}

package io.lanework.joins.internal.kind;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.Marks;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Records the first partner of each probe row. Rows with equal keys meet their candidates in the same order, so they agree. */
public final class FirstPartners implements Kind {
    private final Marks marks;
    private final MemorySegment partners;

    public FirstPartners(JoinSide side, int rows, Operation operation) {
        marks = Marks.allocate(side, rows, operation);
        partners = operation.allocateOrSpill((long) rows * Integer.BYTES);
    }

    /** Returns the partner of a row, or -1. */
    public int of(long row) {
        return marks.isSettled((int) row) ? partners.getAtIndex(Segments.INT, row) : -1;
    }

    @Override
    public Marks settled() {
        return marks;
    }

    @Override
    public Consumer<Pairs> newWorker(Consumer<Pairs> outlet) {
        return pairs -> {
            int[] rows = pairs.on(marks.side());
            int[] others = pairs.on(marks.side().other());
            for (int i = 0; i < pairs.size; i++) {
                if (marks.settle(rows[i], Marks.PARTNER)) {
                    partners.setAtIndex(Segments.INT, rows[i], others[i]);
                }
            }
        };
    }
}

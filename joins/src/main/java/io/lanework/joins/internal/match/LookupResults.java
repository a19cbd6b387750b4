package io.lanework.joins.internal.match;

import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A batch of probe rows, and what the build side holds for the key of each. */
public final class LookupResults {
    final int[] rows;

    /** A build row or, if there are {@link #groups}, a group of them. Negative for a miss. */
    final int[] values;

    int size;
    int lookedUp;
    boolean allFound;

    /** Whether the rows come in the order of their source. */
    boolean followProbeOrder;

    @Nullable
    DuplicateGroups groups;

    LookupResults(int maxRows) {
        rows = new int[Segments.batch(0, maxRows) + RowPairs.OVERRUN];
        values = new int[rows.length];
    }

    void setRows(TupleBatch probed) {
        MemorySegment.copy(probed.payloads, Segments.INT, probed.firstPayload * Integer.BYTES, rows, 0, probed.size);
        size = probed.size;
        lookedUp += size;
    }

    void dropMisses() {
        if (!allFound) {
            size = PairKernel.DISPATCH.pick(size).keepFound(rows, values, size);
            allFound = true;
        }
    }
}

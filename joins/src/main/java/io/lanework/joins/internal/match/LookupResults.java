package io.lanework.joins.internal.match;

import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import org.jspecify.annotations.Nullable;

/** A batch of probe rows, and what the build side holds for the key of each. */
public final class LookupResults {
    public final int[] rows;

    /** A build row or, if there are {@link #groups}, a group of them. Negative for a miss. */
    public final int[] values;

    int size;
    public int lookedUp;
    boolean allFound;

    /** Whether the rows come in the order of their source. */
    boolean followProbeOrder;

    /** As in {@link RowPairs}. */
    int coveredRows;

    int firstCovered;

    @Nullable
    DuplicateGroups groups;

    /** Whether the values are no groups, but the positions at which ranges of their rows start. */
    boolean areRanges;

    /** The flags of the probe rows, if each needs only one partner. */
    @Nullable
    MatchFlags probeFlags;

    private int[] ends = {};

    LookupResults(int maxRows) {
        rows = new int[Segments.batch(0, maxRows) + RowPairs.OVERRUN];
        values = new int[rows.length];
    }

    void setRows(TupleBatch probed) {
        Segments.copy(probed.payloads, Segments.INT, probed.firstPayload * Integer.BYTES, rows, 0, probed.size);
        size = probed.size;
        lookedUp += size;
    }

    void dropMisses() {
        if (!allFound) {
            size = PairKernel.DISPATCH.pick(size).keepFound(rows, values, size);
            allFound = true;
        }
    }

    public int size() {
        return size;
    }

    /** For each range, the position after its last. */
    public int[] ends() {
        ends = ends.length == 0 ? new int[rows.length] : ends;
        return ends;
    }

    /** Notes the consecutive probe rows that a batch was read from, those that take no part included. */
    public void cover(int first, int count) {
        firstCovered = first;
        coveredRows = count;
    }

    /** Takes so many rows that ascend, whose values are build rows or misses. */
    public void foundRows(int count) {
        size = count;
        groups = null;
        allFound = false;
        followProbeOrder = true;
    }

    /** Takes so many rows, whose values and {@link #ends} are ranges of the positions of {@code among}. */
    public void foundRanges(int count, @Nullable DuplicateGroups among) {
        size = count;
        groups = among;
        allFound = areRanges = true;
    }

    /** The length of all ranges together. */
    public long rowsInRanges() {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            sum += ends[i] - values[i];
        }
        return sum;
    }

    /** Whether a probe row needs no further partners. */
    public boolean isSettled(int row) {
        return probeFlags != null && probeFlags.isSettled(row);
    }
}

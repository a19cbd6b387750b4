package io.lanework.joins.internal.match;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.flow.RowPairs;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Turns one worker's lookups into batches of candidate pairs: rows whose normalized keys are equal. It can stop and resume anywhere, in the middle of one row's
 * partners too, and each call does a bounded amount of work.
 *
 * <p>It may be given the match flags of a side whose rows need only one partner. Settled build rows are then skipped. Probe rows
 * get their candidates in rounds, 1, then 2, then 4 and so on, until they are settled. Either way, a key with many
 * duplicates on both sides takes linear time.
 */
public final class CandidateCursor {
    private final JoinSide buildSide;
    private final int capacity;
    private final LookupResults hits;
    private final RowPairs hitsAsPairs;

    /** With groups, hit {@code i} has yet to meet the positions from {@code hits.values[i]} up to {@code ends[i]}. */
    private int[] ends = {};

    // Unique keys need none of these, which is most of the memory of a small join.
    private int[] probeRows = {};
    private int[] buildRows = {};
    private RowPairs pairs;

    private Lookups lookups = _ -> false;
    private @Nullable MatchFlags probeFlags;
    private @Nullable MatchFlags buildFlags;
    private int at;
    private int quota;
    private int takenOfQuota;

    public CandidateCursor(JoinSide buildSide, int maxProbeRows, int capacity) {
        hits = new LookupResults(maxProbeRows);
        this.buildSide = buildSide;
        this.capacity = capacity;
        hitsAsPairs = RowPairs.wrap(buildSide, hits.values, hits.rows);
        pairs = RowPairs.wrap(buildSide, buildRows, probeRows);
    }

    /** Moves on to other probe rows, and forgets what is left of those before. */
    public void begin(Lookups next, @Nullable MatchFlags settled) {
        lookups = next;
        buildFlags = settled != null && settled.side() == buildSide ? settled : null;
        hits.probeFlags = probeFlags = buildFlags == null ? settled : null;
        at = takenOfQuota = hits.size = 0;
        hits.lookedUp = 0;
    }

    /** The probe rows looked up since {@link #begin}. */
    public int lookedUp() {
        return hits.lookedUp;
    }

    /** Returns the next batch, which may be empty and may be overwritten; or null at the end of the task. */
    public @Nullable RowPairs next() {
        if (at == hits.size && !nextRound() && !nextHits()) {
            return null;
        }
        DuplicateGroups groups = hits.groups;
        if (groups == null && hits.size <= capacity) {
            at = hitsAsPairs.size = hits.size;
            hitsAsPairs.followProbeOrder = hits.followProbeOrder;
            hitsAsPairs.firstCovered = hits.firstCovered;
            hitsAsPairs.coveredRows = hits.coveredRows;
            return hitsAsPairs;
        }
        if (probeRows.length == 0) {
            probeRows = new int[RowPairs.ROOM];
            buildRows = new int[RowPairs.ROOM];
            pairs = RowPairs.wrap(buildSide, buildRows, probeRows);
        }
        pairs.size = groups == null ? copy() : buildFlags == null ? expand(groups) : expandOpen(groups, buildFlags);
        return pairs;
    }

    private boolean nextHits() {
        at = hits.size = 0;
        hits.areRanges = false;
        if (!lookups.next(hits)) {
            return false;
        }
        hits.dropMisses();
        if (hits.groups != null) {
            ends = hits.ends();
            if (!hits.areRanges) {
                hits.groups.locate(hits.values, hits.size, ends);
            }
        }
        quota = probeFlags == null ? Integer.MAX_VALUE : 1;
        return true;
    }

    /** Keeps the probe rows that are open and have candidates left, and returns whether there are any. */
    private boolean nextRound() {
        if (probeFlags == null || hits.groups == null) {
            return false;
        }
        int open = 0;
        for (int i = 0; i < hits.size; i++) {
            if (hits.values[i] < ends[i] && !probeFlags.isSettled(hits.rows[i])) {
                hits.rows[open] = hits.rows[i];
                hits.values[open] = hits.values[i];
                ends[open++] = ends[i];
            }
        }
        at = 0;
        hits.size = open;
        quota = (int) Math.min(2L * quota, Integer.MAX_VALUE);
        return open > 0;
    }

    private int copy() {
        int size = Math.min(capacity, hits.size - at);
        System.arraycopy(hits.rows, at, probeRows, 0, size);
        System.arraycopy(hits.values, at, buildRows, 0, size);
        at += size;
        return size;
    }

    private int expand(DuplicateGroups groups) {
        PairKernel kernel = PairKernel.DISPATCH.pick(capacity);
        int size = 0;
        while (at < hits.size && size < capacity) {
            int from = hits.values[at];
            int wanted = Math.min(ends[at] - from, quota - takenOfQuota);
            int count = Math.min(wanted, capacity - size);
            kernel.spread(hits.rows[at], groups.rows(), from, count, probeRows, buildRows, size);
            size += count;
            hits.values[at] = from + count;
            takenOfQuota += count;
            if (count == wanted) {
                at++;
                takenOfQuota = 0;
            }
        }
        return size;
    }

    private int expandOpen(DuplicateGroups groups, MatchFlags flags) {
        MemorySegment skips = groups.skips();
        int size = 0;
        while (at < hits.size && size < capacity) {
            int position = groups.firstOpen(hits.values[at], ends[at], flags, skips);
            if (position == ends[at]) {
                at++;
            } else {
                probeRows[size] = hits.rows[at];
                buildRows[size++] = groups.row(position);
                hits.values[at] = position + 1;
            }
        }
        return size;
    }
}

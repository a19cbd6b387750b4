package io.lanework.joins.internal.inequality;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
/**
 * One worker's binary searches in {@link SortedGroups}, one for each probe row of a batch. They go in step and without a branch, so their cache
 * misses overlap.
 */
final class Searches {
    /** The place in its batch of each row that is still of interest. The other arrays have an element for each of these. */
    final int[] places;

    final int[] starts;
    final int[] ends;
    final long[] limits;

    /** Where each search begins, and afterwards the first position whose code does not pass. */
    final int[] positions;

    /** How many codes each search has to look at. */
    final int[] lengths;

    int size;

    Searches(int maxRows) {
        places = new int[maxRows];
        starts = new int[maxRows];
        ends = new int[maxRows];
        limits = new long[maxRows];
        positions = new int[maxRows];
        lengths = new int[maxRows];
    }

    /** Looks up the group of each row, and keeps the rows whose group is not empty. */
    void locate(CodedRows batch, SortedGroups groups) {
        int kept = 0;
        for (int i = 0; i < batch.size; i++) {
            int start = groups.start(batch.ids[i]);
            int end = groups.start(batch.ids[i] + 1);
            places[kept] = i;
            starts[kept] = start;
            ends[kept] = end;
            kept += Bits.oneIfNegative(start - end);
        }
        size = kept;
    }

    /** Searches each row's whole group for its limit, which is among those of the batch. */
    void searchGroups(SortedGroups groups, long[] limitsOfBatch) {
        for (int i = 0; i < size; i++) {
            positions[i] = starts[i];
            lengths[i] = ends[i] - starts[i];
        }
        search(groups, limitsOfBatch);
    }

    /** As {@link #searchGroups}, within the positions and lengths that are set. */
    void search(SortedGroups groups, long[] limitsOfBatch) {
        int longest = 0;
        for (int i = 0; i < size; i++) {
            limits[i] = limitsOfBatch[places[i]];
            longest = Math.max(longest, lengths[i]);
        }
        for (; longest > 1; longest -= longest / 2) {
            halve(groups.codes());
        }
        for (int i = 0; i < size; i++) {
            positions[i] += lengths[i] & Bound.maskIfPasses(groups.code(positions[i]), limits[i]);
        }
    }

    private void halve(MemorySegment codes) {
        codes = Segments.asNative(codes);
        for (int i = 0; i < size; i++) {
            int half = lengths[i] >>> 1;
            long code = codes.get(Segments.LONG, (long) (positions[i] + half) * Long.BYTES);
            positions[i] += half & Bound.maskIfPasses(code, limits[i]);
            lengths[i] -= half;
        }
    }
}

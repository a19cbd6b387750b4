package io.lanework.joins.internal.inequality;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * One worker's binary searches in {@link SortedGroups}, one for each probe row of a batch. They go in step, by conditional moves, so their cache
 * misses overlap.
 */
final class Searches {
    /** The place in its batch of each row that is still of interest. The other arrays have an element for each of these. */
    final int[] places;

    /** The rows among which each has its partners. */
    final int[] starts;

    final int[] ends;

    /** Where each search begins, and afterwards the first position whose code does not pass. */
    final int[] positions;

    /** Where each search stops. */
    final int[] stops;

    int size;

    private final long[] limits;
    private final int[] samplePositions;
    private final int[] sampleStops;

    Searches(int maxRows) {
        places = new int[maxRows];
        starts = new int[maxRows];
        ends = new int[maxRows];
        positions = new int[maxRows];
        stops = new int[maxRows];
        limits = new long[maxRows];
        samplePositions = new int[maxRows];
        sampleStops = new int[maxRows];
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

    /** Searches from each start to its end for a limit, which is among those of the batch. */
    void searchAll(SampledCodes codes, long[] limitsOfBatch) {
        System.arraycopy(starts, 0, positions, 0, size);
        System.arraycopy(ends, 0, stops, 0, size);
        search(codes, limitsOfBatch);
    }

    /** As {@link #searchAll}, between the positions and stops that are set. */
    void search(SampledCodes codes, long[] limitsOfBatch) {
        for (int i = 0; i < size; i++) {
            limits[i] = limitsOfBatch[places[i]];
        }
        int longest = longest(positions, stops);
        for (int level = codes.levels() - 1; level > 0; level--) {
            if (longest > 2 << (level * SampledCodes.BITS)) {
                narrow(codes, level);
                longest = longest(positions, stops);
            }
        }
        search(codes, 0, positions, stops, longest);
    }

    /** Leaves each search the codes between two neighbouring samples. */
    private void narrow(SampledCodes codes, int level) {
        int shift = level * SampledCodes.BITS;
        int below = (1 << shift) - 1;
        for (int i = 0; i < size; i++) {
            samplePositions[i] = (positions[i] + below) >>> shift;
            sampleStops[i] = (stops[i] + below) >>> shift;
        }
        search(codes, level, samplePositions, sampleStops, longest(samplePositions, sampleStops));
        for (int i = 0; i < size; i++) {
            int passed = (samplePositions[i] - 1) << shift;
            positions[i] = Math.max(positions[i], passed + 1);
            stops[i] = Math.min(stops[i] - 1, passed + below) + 1;
        }
    }

    private int longest(int[] from, int[] to) {
        int longest = 0;
        for (int i = 0; i < size; i++) {
            longest = Math.max(longest, to[i] - from[i]);
        }
        return longest;
    }

    private void search(SampledCodes codes, int level, int[] from, int[] to, int longest) {
        if (level < codes.levels() - 1) {
            Prefetch.slots(codes.level(level), from, size, Long.BYTES, 0);
        }
        for (int open = longest; open > 0; open /= 2) {
            advance(codes.level(level), from, to, Math.ceilDiv(open, 2));
        }
    }

    /** Moves each search ahead by a step, or to its stop, if the last code that it would skip passes. */
    private void advance(MemorySegment codes, int[] from, int[] to, int step) {
        codes = Segments.asNative(codes);
        for (int i = 0; i < size; i++) {
            int position = from[i];
            int ahead = Math.min(position, to[i] - step) + step;
            long code = NativeMemory.getLong(codes, (long) Math.max(ahead - 1, 0) * Long.BYTES);
            from[i] = code <= limits[i] ? ahead : position;
        }
    }
}

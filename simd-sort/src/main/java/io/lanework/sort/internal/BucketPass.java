package io.lanework.sort.internal;

import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Finishes a piece of a quicksort that fits in L2 with one bucket sort. Keys that lie so close together are mostly spread evenly,
 * so one counting sort on their leading bits leaves buckets of a few keys. That takes the place of about ten partitions. A
 * network then slides over the buckets and writes them back, each time from the start of the first that it has not seen whole:
 *
 * <pre>
 * buckets   | 2 1 | 5 3 4 | 7 6 | 9 8 | 11 10 |
 * windows   [----------------]
 *                         [-------------------]
 * </pre>
 */
final class BucketPass<D> {
    /** A sort of fewer keys in all does not repay the memory. */
    static final int MIN_KEYS_IN_ALL = 1 << 12;

    /** A smaller piece has only two partitions left. */
    private static final int MIN_KEYS = 1 << 9;

    /** Places are chars, so that the counters stay in L1. */
    private static final int MAX_KEYS = Character.MAX_VALUE;

    private static final int MAX_BUCKETS = 1 << 14;

    /** A window holds from a quarter of this many buckets up to all, so one that outgrows it is rare. */
    private static final int BUCKETS_PER_WINDOW = 16;

    private final SortableKeys<D> keys;
    private final Buckets buckets = new Buckets(MAX_BUCKETS);
    private int room;

    BucketPass(SortableKeys<D> keys) {
        this.keys = keys;
    }

    /** Takes memory for the pieces of {@code count} keys, until {@code step} ends. Without it, this takes no piece. */
    void open(long count, Operation step) {
        long bytes = Math.min(step.caches().level2(), step.memory.available() / 4);
        room = (int) Math.min(Math.min(count, MAX_KEYS), bytes / keys.width());
        try {
            buckets.keys = step.memory.allocate((long) room * keys.width());
        } catch (MemoryLimitException e) {
            room = 0; // another operation was quicker
        }
    }

    /** Whether a piece has a fitting size, and bounds that are keys rather than the limits of the type. */
    boolean fits(long count, long least, long greatest) {
        return count <= room && count >= MIN_KEYS && least != keys.least() && greatest != keys.greatest();
    }

    /** Prepares for a piece, and returns false if two of its samples share a bucket: its keys then crowd together. */
    boolean prepare(SortKernel<D> kernel, long count, long least, long greatest, long sample, long otherSample) {
        buckets.cover(least, greatest, (int) count * BUCKETS_PER_WINDOW / kernel.window());
        return buckets.of(sample) != buckets.of(otherSample);
    }

    /** Sorts the piece. Buckets that outgrow a window go back to the quicksort. */
    void sort(SortKernel<D> kernel, long from, int count, long greatest, Quicksort<D> quicksort) {
        Arrays.fill(buckets.places, 0, buckets.count, (char) 0);
        kernel.count(keys.data(), from, count, buckets);
        int sizes = buckets.accumulate();
        kernel.scatter(keys.data(), from, count, buckets);
        slide(kernel, from, count);
        if (sizes >= kernel.window() && buckets.shift > 0) {
            int open = room;
            room = 0; // the buckets are still in use
            handOver(kernel.window(), from, count, greatest, quicksort);
            room = open;
        }
    }

    private void slide(SortKernel<D> kernel, long from, int count) {
        MemorySegment spread = Segments.asNative(buckets.keys);
        int width = keys.width();
        int window = kernel.window();
        int at = 0;
        while (at + window < count) {
            kernel.sortWindow(spread, at, keys.data(), from + at);
            int next = buckets.places[buckets.of(Segments.get(spread, width, at + window))];
            at = next > at ? next : at + window;
        }
        // The last window would reach past the piece, so it lies over keys that are already in place.
        Segments.copy(spread, at, keys.segment(), from - keys.first() + at, count - at, width);
        kernel.network(keys.data(), from + count - window, window);
    }

    private void handOver(int window, long from, int count, long greatest, Quicksort<D> quicksort) {
        for (int bucket = 0; bucket < buckets.count; bucket++) {
            boolean isLast = bucket + 1 == buckets.count;
            int start = buckets.places[bucket];
            int end = isLast ? count : buckets.places[bucket + 1];
            if (end - start > window) {
                long least = buckets.least + ((long) bucket << buckets.shift);
                quicksort.sortWithin(
                        from + start, from + end, least, isLast ? greatest : least + (1L << buckets.shift) - 1);
            }
        }
    }
}

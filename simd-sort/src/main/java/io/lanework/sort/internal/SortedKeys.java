package io.lanework.sort.internal;

import java.lang.foreign.MemorySegment;

/** Strictly ascending native keys, in which ascending keys are looked up by merging. */
public final class SortedKeys {
    private final Run keys;
    private final int width;

    private SortedKeys(Run keys, int width) {
        this.keys = keys;
        this.width = width;
    }

    /**
     * Drops the duplicates from sorted keys, in place.
     *
     * @param starts receives, as ints, the index at which each distinct key was first, and then {@code count}
     */
    public static SortedKeys distinct(MemorySegment sorted, int width, int count, MemorySegment starts) {
        int distinct = width == Integer.BYTES
                ? IntMerge.distinct(sorted, count, starts)
                : LongMerge.distinct(sorted, count, starts);
        return new SortedKeys(new Run(sorted, 0, distinct), width);
    }

    public int size() {
        return (int) keys.end;
    }

    /** Writes the index of each key, or -1. Keys must ascend, within a call and from each call to the next. */
    public void find(MemorySegment ascending, long first, int count, int[] indexes) {
        MergeKernel.of(width).pick(count).find(keys, ascending, first, count, indexes);
    }
}

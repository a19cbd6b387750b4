package io.lanework.sort.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** Strictly ascending native keys, in which ascending keys are looked up by merging. */
public final class SortedKeys {
    private final RunCursor keys;
    private final int width;

    private SortedKeys(RunCursor keys, int width) {
        this.keys = keys;
        this.width = width;
    }

    /**
     * Drops the duplicates from sorted keys, in place.
     *
     * @param starts receives, as ints, the index at which each distinct key was first, and then {@code count}; or nothing if all keys differ
     */
    public static SortedKeys distinct(
            MemorySegment sorted, int width, int count, MemorySegment starts, Operation operation) {
        if (!hasRepeats(sorted, width, count, operation)) {
            return new SortedKeys(new RunCursor(sorted, 0, count), width);
        }
        int distinct = 1;
        starts.setAtIndex(Segments.INT, 0, 0);
        for (int from = 1, size; from < count; from += size) {
            operation.checkCancelled();
            size = Segments.batch(from, count);
            distinct = SearchKernel.of(width).pick(0).distinct(sorted, from, from + size, distinct, starts);
        }
        starts.setAtIndex(Segments.INT, distinct, count);
        return new SortedKeys(new RunCursor(sorted, 0, distinct), width);
    }

    private static boolean hasRepeats(MemorySegment sorted, int width, int count, Operation operation) {
        for (int from = 1, size; from < count; from += size) {
            operation.checkCancelled();
            size = Segments.batch(from, count);
            if (SearchKernel.of(width).pick(size).countRepeats(sorted, from, from + size) > 0) {
                return true;
            }
        }
        return false;
    }

    public int size() {
        return (int) keys.end;
    }

    /** Lets the keys that are looked up start from the least again. */
    public void rewind() {
        keys.at = 0;
    }

    /** Writes the index of each key, or -1. Keys must ascend, within a call and from each call to the next. */
    public void find(MemorySegment ascending, long first, int count, int[] indexes) {
        SearchKernel.of(width).pick(count).find(keys, ascending, first, count, indexes);
    }
}

package io.lanework.sort.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Sorts keys that are a few runs already, each ascending or descending, by merging those. */
record NaturalRuns<D>(SortableKeys<D> keys, int workers, Operation operation) {
    /** With more runs, the quicksort is as fast, and needs no memory. */
    private static final int MAX_RUNS = 64;

    /** Fewer keys a run, on average, do not repay the search and a tree. */
    private static final int KEYS_PER_RUN = 512;

    /** Returns whether the keys are now sorted. If not, some runs may have been turned round. */
    boolean sort() {
        long[] bounds = new long[1 + Math.clamp(keys.count() / KEYS_PER_RUN, 1, MAX_RUNS)];
        int runs = 0;
        for (; bounds[runs] < keys.count(); runs++) {
            if (runs + 1 == bounds.length) {
                return false;
            }
            bounds[runs + 1] = nextRun(keys.first() + bounds[runs]) - keys.first();
        }
        // Only a workspace without a limit is sure to have the memory. The quicksort needs none.
        if (runs > 1 && operation.memory.limit() < Long.MAX_VALUE) {
            return false;
        }
        if (runs > 1) {
            merge(Arrays.copyOf(bounds, runs + 1));
        }
        return true;
    }

    /** Returns where the run that starts at {@code from} ends, and makes it ascend. */
    private long nextRun(long from) {
        long ascending = runEnd(from, true);
        long descending = ascending == keys.first() + keys.count() ? from : runEnd(from, false);
        long half = descending > ascending ? (descending - from) / 2 : 0;
        for (long done = 0; done < half; done += ParallelPartition.maxAtOnce(operation)) {
            operation.checkCancelled();
            long count = Math.min(half - done, ParallelPartition.maxAtOnce(operation));
            keys.dispatch().pick(count).mirror(keys.data(), from + done, descending - done, count);
        }
        return Math.max(ascending, descending);
    }

    private long runEnd(long from, boolean ascending) {
        long end = keys.first() + keys.count();
        for (long at = from; ; ) {
            SortKernel<D> kernel = keys.dispatch().pick(0);
            long to = Math.min(end, at + ParallelPartition.maxAtOnce(operation));
            long reached = ascending
                    ? kernel.ascendingUntil(keys.data(), at, to)
                    : kernel.descendingUntil(keys.data(), at, to);
            keys.dispatch().pick(reached - at); // counts towards the vector kernel's warm-up
            if (reached < to || to == end) {
                return reached;
            }
            operation.checkCancelled();
            at = to - 1;
        }
    }

    private void merge(long[] bounds) {
        MemorySegment copy = operation.memory.allocate(keys.segment().byteSize());
        operation.workers.shareBatches(
                keys.count(),
                workers,
                (first, count) -> Segments.copy(keys.segment(), first, copy, first, count, keys.width()));
        try {
            new ParallelMerge(keys.width(), new GrowableBuffer(operation), operation)
                    .merge(copy, bounds, keys.segment(), workers);
        } catch (RuntimeException | Error e) {
            keys.segment().copyFrom(copy);
            throw e;
        }
        operation.memory.release(copy);
    }
}

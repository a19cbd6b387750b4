package io.lanework.sort.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/** Sorts keys that are a few runs already, each ascending or descending, by merging those. */
record NaturalRuns<D>(SortableKeys<D> keys, int workers, Operation operation) {
    /** With more runs, the quicksort is as fast, and needs no memory. */
    private static final int MAX_RUNS = 64;

    /** Fewer keys a run, on average, do not repay the search and a tree. */
    private static final int KEYS_PER_RUN = 512;

    /** A scan passes so many keys in the time of a row of other work. */
    private static final int KEYS_PER_ROW_OF_WORK = 8;

    private static final int GROWTH = 8;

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
        if (descending > ascending) {
            long half = (descending - from) / 2;
            operation.workers.forEachChunk(half, workersFor(half), (_, first, end) -> {
                for (long done = first; done < end; done += ParallelPartition.maxAtOnce(operation)) {
                    operation.checkCancelled();
                    long count = Math.min(end - done, ParallelPartition.maxAtOnce(operation));
                    keys.dispatch().pick(count).mirror(keys.data(), from + done, descending - done, count);
                }
            });
        }
        return Math.max(ascending, descending);
    }

    private int workersFor(long count) {
        return Math.min(workers, operation.workers.countFor(count / KEYS_PER_ROW_OF_WORK));
    }

    /** Most runs end at once. The workers share ever longer stretches of one that goes on, so few keys are read in vain. */
    private long runEnd(long from, boolean ascending) {
        long end = keys.first() + keys.count();
        long to = workersFor(end - from) == 1
                ? end
                : Math.min(end, from + 2 + operation.caches().level2() / Long.SIZE);
        long reached = runEnd(from, to, ascending);
        while (reached == to && to < end) {
            long start = to - 1;
            to = Math.min(end, from + GROWTH * (to - from));
            AtomicLong earliest = new AtomicLong(to);
            operation.workers.forEachChunk(to - start - 1, workersFor(to - start), (_, first, last) -> {
                long own = runEnd(start + first, start + last + 1, ascending);
                if (own <= start + last) {
                    earliest.accumulateAndGet(own, Math::min);
                }
            });
            reached = earliest.get();
        }
        return reached;
    }

    private long runEnd(long from, long end, boolean ascending) {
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

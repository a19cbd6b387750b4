package io.lanework.sort.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A merge sort in three levels: networks sort blocks in registers, bitonic merges join those into runs in L2, and a
 * {@link MergeTree} joins the runs in one pass through memory, or in a few if there are very many.
 */
public final class MergeSort {
    private final int width;
    private final int fanIn;
    private final Operation operation;
    private final long runLength;
    private final ParallelMerge merge;

    /** @param pairwise whether runs are merged two at a time, and not as many as the cache allows */
    public MergeSort(int width, boolean pairwise, Operation operation) {
        fanIn = pairwise ? 2 : MergeTree.fanIn(width, operation);
        this.width = width;
        this.operation = operation;
        runLength = runLength(width, operation);
        merge = new ParallelMerge(width, new GrowableBuffer(operation), operation);
    }

    /** The keys in a run. It and its copy fill half of L2. */
    public static long runLength(int width, Operation operation) {
        return Long.highestOneBit(operation.caches().level2() / 4 / width);
    }

    /** Sorts the first {@code count} native keys, with as much spare memory. They are all still there after a failure. */
    public void sort(MemorySegment keys, long count, MemorySegment spare, int workers) {
        boolean inSpare = false;
        for (long length = runLength; length < count; length *= fanIn) {
            inSpare = !inSpare; // so that the last pass ends in the keys
        }
        sortRuns(keys, count, spare, inSpare, workers);
        for (long length = runLength; length < count; length *= fanIn, inSpare = !inSpare) {
            try {
                for (long first = 0; first < count; first += length * fanIn) {
                    long end = Math.min(first + length * fanIn, count);
                    merge.merge(inSpare ? spare : keys, bounds(first, end, length), inSpare ? keys : spare, workers);
                }
            } catch (RuntimeException | Error e) {
                Segments.copy(spare, 0, keys, 0, inSpare ? count : 0, width);
                throw e;
            }
        }
    }

    private void sortRuns(MemorySegment keys, long count, MemorySegment spare, boolean intoSpare, int workers) {
        operation.workers.parallel(workers, (int) Math.ceilDiv(count, runLength), () -> {
            RunSort sort = new RunSort(keys, spare, width, operation);
            return run -> sort.sort(run * runLength, Math.min((run + 1L) * runLength, count), intoSpare);
        });
    }

    private static long[] bounds(long first, long end, long length) {
        long[] bounds = new long[(int) Math.ceilDiv(end - first, length) + 1];
        Arrays.setAll(bounds, run -> Math.min(first + run * length, end));
        return bounds;
    }
}

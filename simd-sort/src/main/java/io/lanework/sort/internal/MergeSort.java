package io.lanework.sort.internal;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Buffer;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * A merge sort in three levels: networks sort blocks in registers, bitonic merges join those into runs in L2, and a
 * {@link MergeTree} joins the runs in one pass through memory, or in a few if there are very many.
 */
public final class MergeSort {
    private final int width;
    private final Operation operation;
    private final long runLength;
    private final Buffer queues;

    public MergeSort(int width, Operation operation) {
        this.width = width;
        this.operation = operation;
        runLength = runLength(width, operation);
        queues = new Buffer(operation);
    }

    /** The keys in a run. It and its copy fill half of L2. */
    public static long runLength(int width, Operation operation) {
        return Long.highestOneBit(operation.caches().level2() / 4 / width);
    }

    /** Sorts the first {@code count} native keys, with as much spare memory. They are all still there after a failure. */
    public void sort(MemorySegment keys, long count, MemorySegment spare, int workers) {
        int fanIn = MergeTree.fanIn(width, operation);
        boolean inSpare = false;
        for (long length = runLength; length < count; length *= fanIn) {
            inSpare = !inSpare; // so that the last pass ends in the keys
        }
        sortRuns(keys, count, spare, inSpare, workers);
        for (long length = runLength; length < count; length *= fanIn, inSpare = !inSpare) {
            try {
                for (long first = 0; first < count; first += length * fanIn) {
                    long end = Math.min(first + length * fanIn, count);
                    mergeRuns(inSpare ? spare : keys, first, end, length, inSpare ? keys : spare, workers);
                }
            } catch (RuntimeException | Error e) {
                Segments.copy(spare, 0, keys, 0, inSpare ? count : 0, width);
                throw e;
            }
        }
    }

    private void sortRuns(MemorySegment keys, long count, MemorySegment spare, boolean intoSpare, int workers) {
        operation.parallel(workers, (int) Math.ceilDiv(count, runLength), () -> {
            RunSort sort = new RunSort(keys, spare, width, operation);
            return run -> sort.sort(run * runLength, Math.min((run + 1L) * runLength, count), intoSpare);
        });
    }

    private void mergeRuns(MemorySegment in, long first, long end, long length, MemorySegment out, int workers) {
        operation.forEachStretch(end - first, workers, (part, from, to) -> {
            List<Run> runs = new ArrayList<>();
            for (long start = first; start < end; start += length) {
                runs.add(new Run(in, start, Math.min(start + length, end)));
            }
            if (workers > 1) {
                keepRanks(runs, from, to);
            }
            Buffer memory = part == 0 ? queues : new Buffer(operation);
            new MergeTree(runs, width, false, memory, operation).next(new Run(out, first + from, first + to));
            if (part > 0) {
                memory.release();
            }
        });
    }

    /** Narrows the runs to the keys that their merge puts from index {@code from} up to {@code to}. */
    private void keepRanks(List<Run> runs, long from, long to) {
        long[] starts = cutAt(runs, from);
        long[] ends = cutAt(runs, to);
        for (int i = 0; i < runs.size(); i++) {
            runs.get(i).span(starts[i], ends[i]);
        }
    }

    /** Finds in each run where the {@code rank} smallest keys of all end, by bisecting the value of the last. */
    private long[] cutAt(List<Run> runs, long rank) {
        long key = Long.MIN_VALUE;
        for (long high = Long.MAX_VALUE; key < high; ) {
            long middle = key + (high - key >>> 1);
            if (countBefore(runs, middle, true) >= rank) {
                high = middle;
            } else {
                key = middle + 1;
            }
        }
        long tiesLeft = rank - countBefore(runs, key, false);
        long[] cuts = new long[runs.size()];
        for (int i = 0; i < cuts.length; i++) {
            long below = countBefore(runs.subList(i, i + 1), key, false);
            long ties = Math.min(tiesLeft, countBefore(runs.subList(i, i + 1), key, true) - below);
            cuts[i] = runs.get(i).at + below + ties;
            tiesLeft -= ties;
        }
        return cuts;
    }

    private long countBefore(List<Run> runs, long key, boolean equalToo) {
        long count = 0;
        for (Run run : runs) {
            count += TwoWayMerge.countBefore(run, run.left(), width, key, equalToo);
        }
        return count;
    }
}

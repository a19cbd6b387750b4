package io.lanework.sort.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Merges neighbouring runs of bare keys. Each worker takes a chunk of the output, and its share of every run. */
public record ParallelMerge(int width, GrowableBuffer queues, Operation operation) {
    /** Merges the native runs that lie between {@code bounds} into the same place in {@code out}. */
    public void merge(MemorySegment in, long[] bounds, MemorySegment out, int workers) {
        long first = bounds[0];
        operation.workers.forEachChunk(bounds[bounds.length - 1] - first, workers, (part, from, to) -> {
            List<RunCursor> runs = new ArrayList<>();
            for (int i = 1; i < bounds.length; i++) {
                runs.add(new RunCursor(in, bounds[i - 1], bounds[i]));
            }
            if (workers > 1) {
                keepRanks(runs, from, to);
            }
            GrowableBuffer memory = part == 0 ? queues : new GrowableBuffer(operation);
            new MergeTree(runs, width, 0, null, memory, operation)
                    .next(new RunCursor(out, first + from, first + to), operation);
            if (part > 0) {
                memory.release();
            }
        });
    }

    /** Narrows the runs to the keys that their merge puts from index {@code from} up to {@code to}. */
    private void keepRanks(List<RunCursor> runs, long from, long to) {
        long[] starts = cutAt(runs, from);
        long[] ends = cutAt(runs, to);
        for (int i = 0; i < runs.size(); i++) {
            runs.get(i).span(starts[i], ends[i]);
        }
    }

    /** Finds in each run where the {@code rank} smallest keys of all end, by bisecting the value of the last. */
    private long[] cutAt(List<RunCursor> runs, long rank) {
        long key = Long.MIN_VALUE;
        for (long high = Long.MAX_VALUE; key < high; ) {
            long middle = key + ((high - key) >>> 1);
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

    private long countBefore(List<RunCursor> runs, long key, boolean equalToo) {
        long count = 0;
        for (RunCursor run : runs) {
            count += run.countBefore(run.left(), width, key, equalToo);
        }
        return count;
    }
}

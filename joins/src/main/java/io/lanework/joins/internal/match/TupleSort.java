package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.sort.internal.PositionSort;
import io.lanework.sort.internal.WordMergeSort;
import java.lang.foreign.MemorySegment;

/** One worker's merge sort of keys with their row ids. */
final class TupleSort {
    private final WordMergeSort wordSort;
    private final Operation operation;

    /** @param pairwise whether runs are merged two at a time */
    TupleSort(boolean pairwise, Operation operation) {
        this.operation = operation;
        wordSort = new WordMergeSort(pairwise, operation);
    }

    /** Sorts native tuples into {@code keys}, which has room for a long each, and {@code rows}. */
    void sort(Tuples tuples, MemorySegment keys, MemorySegment rows) {
        int count = (int) tuples.count();
        new PositionSort(tuples.keyWidth(), 1, wordSort, operation).sort(tuples.keys(), count, keys, rows);
        MemorySegment ids = tuples.payloads();
        Scan scan = Scan.of(Integer.BYTES).pick(0);
        operation.workers.forEachBatch(0, count, (from, size) -> Prefetch.range(ids, 4 * from, 4L * size));
        operation.workers.forEachBatch(0, count, (from, size) -> scan.gather(ids, rows, from, size, rows, from));
    }
}

package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.TupleBatch;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.batch.Tuples;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.sort.internal.PositionSort;
import io.lanework.sort.internal.WordMergeSort;
import java.lang.foreign.MemorySegment;

/** One worker's merge sort of keys with their row ids. */
final class TupleSort {
    private final WordMergeSort wordSort;
    private final Operation operation;

    @SuppressWarnings("unused") // a store that keeps C2 from dropping the reads
    private long touched;

    /** @param pairwise whether runs are merged two at a time */
    TupleSort(boolean pairwise, Operation operation) {
        this.operation = operation;
        wordSort = new WordMergeSort(pairwise, operation);
    }

    /** Sorts native tuples into {@code keys}, which has room for a long each, and {@code rows}. */
    void sort(Tuples tuples, MemorySegment keys, MemorySegment rows) {
        int count = (int) tuples.count();
        new PositionSort(tuples.keyWidth(), 1, wordSort, operation).sort(tuples.keys(), count, keys, rows);
        // Read in order, the row ids reach the cache far sooner than the gather would fetch them.
        operation.forEachBatch(
                0,
                count,
                (from, size) -> touched += Scan.of(Integer.BYTES).pick(size).sum(tuples.payloads(), from, size));
        operation.forEachBatch(
                0,
                count,
                (from, size) -> Scan.of(Integer.BYTES).pick(0).gather(tuples.payloads(), rows, from, size, rows, from));
    }

    /** Copies the tuples of some rows to the start of {@code out}, and returns how many there were. */
    static int copy(TupleSource.Reader reader, long from, long to, Tuples out, Operation operation) {
        int size = 0;
        for (long row = from; row < to; row += Segments.BATCH) {
            operation.checkCancelled();
            TupleBatch batch = reader.tuples((int) row, Segments.batch(row, to));
            Segments.copy(batch.keys, batch.firstKey, out.keys(), size, batch.size, out.keyWidth());
            Segments.copy(batch.payloads, batch.firstPayload, out.payloads(), size, batch.size, Integer.BYTES);
            size += batch.size;
        }
        return size;
    }
}

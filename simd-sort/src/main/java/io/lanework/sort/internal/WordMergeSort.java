package io.lanework.sort.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;

/** One worker's merge sort for a {@link PositionSort}. Words that fit in an int are sorted as ints, in twice the lanes. */
public final class WordMergeSort implements PositionSort.WordSort {
    private final MergeSort ofInts;
    private final MergeSort ofLongs;
    private final GrowableBuffer spare;
    private final Operation operation;

    /** @param pairwise whether runs are merged two at a time */
    public WordMergeSort(boolean pairwise, Operation operation) {
        this.operation = operation;
        ofInts = pairwise ? new MergeSort(Integer.BYTES, 2, operation) : new MergeSort(Integer.BYTES, operation);
        ofLongs = pairwise ? new MergeSort(Long.BYTES, 2, operation) : new MergeSort(Long.BYTES, operation);
        spare = new GrowableBuffer(operation);
    }

    @Override
    public void sort(MemorySegment words, int count, int bits) {
        MemorySegment room = spare.atLeast((long) count * Long.BYTES);
        if (bits > Integer.SIZE) {
            ofLongs.sort(words, count, room, 1);
            return;
        }
        operation.workers.forEachBatch(0, count, (first, size) -> kernel(size).narrow(words, first, size, room));
        ofInts.sort(room, count, words, 1);
        operation.workers.forEachBatch(0, count, (first, size) -> kernel(size).widen(room, first, size, words));
    }

    private static PackKernel kernel(int count) {
        return PackKernel.of(Integer.BYTES).pick(count);
    }
}

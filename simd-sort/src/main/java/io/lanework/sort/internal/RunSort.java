package io.lanework.sort.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** The first two levels of the merge sort: networks, then passes of two-way merges between the keys and spare memory. */
final class RunSort {
    private final SortableKeys<MemorySegment> keys;
    private final MemorySegment spare;
    private final int width;
    private final Quicksort<MemorySegment> raggedEnd;

    RunSort(MemorySegment keys, MemorySegment spare, int width, Operation operation) {
        this.keys = SortableKeys.of(keys, width);
        this.spare = spare;
        this.width = width;
        raggedEnd = new Quicksort<>(this.keys, operation);
    }

    /** Sorts a range into the same range of the keys or of the spare memory. The keys always hold a permutation. */
    void sort(long from, long to, boolean intoSpare) {
        SortKernel<MemorySegment> kernel = keys.dispatch().pick(to - from);
        if (kernel.ascendingUntil(keys.data(), from, to) == to || kernel.trySortAll(keys.data(), from, to)) {
            Segments.copy(keys.data(), from, spare, from, intoSpare ? to - from : 0, width);
            return;
        }
        int block = Math.clamp(Long.highestOneBit(to - from), kernel.smallestNetwork(), kernel.largestNetwork());
        long first = from;
        for (; first + block <= to; first += block) {
            kernel.network(keys.data(), first, block);
        }
        raggedEnd.sort(first, to, 1);
        boolean inSpare = false;
        for (long length = block; length < to - from; length *= 2, inSpare = !inSpare) {
            mergePass(inSpare ? spare : keys.data(), from, to, length, inSpare ? keys.data() : spare);
        }
        if (inSpare != intoSpare) {
            Segments.copy(inSpare ? spare : keys.data(), from, inSpare ? keys.data() : spare, from, to - from, width);
        }
    }

    private void mergePass(MemorySegment in, long from, long to, long length, MemorySegment out) {
        BlockKernel kernel = BlockKernel.of(width).pick(to - from);
        long first = from;
        for (; first + 2 * length <= to; first += 2 * length) {
            kernel.mergeHalves(in, first, length, out);
        }
        long middle = Math.min(first + length, to);
        RunCursor left = new RunCursor(in, first, middle);
        RunCursor right = new RunCursor(in, middle, to);
        for (RunCursor rest = new RunCursor(out, first, to); rest.left() > 0; ) {
            new TwoWayMerge(width, 0).advance(left, right, rest);
        }
    }
}

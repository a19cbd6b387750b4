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
    private final TwoWayMerge merge;

    /** Left, right and output: first those in the keys, then those in the spare memory. */
    private final RunCursor[] cursors = new RunCursor[6];

    RunSort(MemorySegment keys, MemorySegment spare, int width, Operation operation) {
        this.keys = SortableKeys.of(keys, width);
        this.spare = spare;
        this.width = width;
        raggedEnd = new Quicksort<>(this.keys, operation);
        merge = new TwoWayMerge(width, 0);
        for (int i = 0; i < cursors.length; i++) {
            cursors[i] = new RunCursor(i < 3 ? keys : spare, 0, 0);
        }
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
            mergePass(from, to, length, inSpare ? 3 : 0);
        }
        if (inSpare != intoSpare) {
            Segments.copy(inSpare ? spare : keys.data(), from, inSpare ? keys.data() : spare, from, to - from, width);
        }
    }

    private void mergePass(long from, long to, long length, int side) {
        RunCursor left = cursors[side];
        RunCursor right = cursors[side + 1];
        RunCursor out = cursors[5 - side];
        BlockKernel kernel = BlockKernel.of(width).pick(to - from);
        long first = from;
        for (; first + 2 * length <= to; first += 2 * length) {
            kernel.mergeHalves(left.keys, first, length, out.keys);
        }
        long middle = Math.min(first + length, to);
        merge.mergeAll(left.span(first, middle), right.span(middle, to), out.span(first, to));
    }
}

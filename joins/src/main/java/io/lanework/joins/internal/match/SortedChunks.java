package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.radix.internal.Extents;
import io.lanework.radix.internal.Partitions;

/** MPSM's probe side: each worker sorts its own chunk, and a range is read from all of them in turn. */
final class SortedChunks {
    private SortedChunks() {}

    static Partitions partition(TupleSource side, long[] splitters, Operation operation) {
        int workers = operation.workers.countFor(side.rows());
        Tuples all = Tuples.allocate(side.rows(), side.keyWidth(), Integer.BYTES, operation);
        int[][] chunks = new int[workers][splitters.length + 2];
        operation.workers.forEachChunk(side.rows(), workers, (part, from, to) -> {
            int size = TupleSource.copy(side.open(operation), from, to, all.slice(from, to), operation);
            Tuples chunk = all.slice(from, from + size);
            sortInPlace(chunk, operation);
            chunks[part][0] = (int) from;
            for (int i = 0; i <= splitters.length; i++) {
                chunks[part][i + 1] = (int) from + (i < splitters.length ? countBelow(chunk, splitters[i]) : size);
            }
        });
        return Extents.ofChunks(all, chunks, operation);
    }

    private static void sortInPlace(Tuples tuples, Operation operation) {
        try (Operation step = operation.nested()) {
            Tuples sorted = Tuples.allocate(tuples.count(), Long.BYTES, Integer.BYTES, step);
            new TupleSort(false, step).sort(tuples, sorted.keys(), sorted.payloads());
            step.workers.copy(sorted.keys().asSlice(0, tuples.keys().byteSize()), tuples.keys());
            step.workers.copy(sorted.payloads(), tuples.payloads());
        }
    }

    private static int countBelow(Tuples sorted, long key) {
        int low = 0;
        for (int high = (int) sorted.count(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (Segments.get(sorted.keys(), sorted.keyWidth(), middle) < key) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}

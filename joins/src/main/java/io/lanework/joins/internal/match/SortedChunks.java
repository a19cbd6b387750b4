package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.radix.internal.Extents;
import io.lanework.radix.internal.Partitions;
import io.lanework.sort.internal.RunCursor;
import io.lanework.sort.internal.TupleSort;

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
            RunCursor run = new RunCursor(chunk.keys(), chunk.payloads(), 0, size);
            chunks[part][0] = (int) from;
            for (int i = 0; i <= splitters.length; i++) {
                long below = i < splitters.length ? run.countBefore(size, side.keyWidth(), splitters[i], false) : size;
                chunks[part][i + 1] = (int) (from + below);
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
}

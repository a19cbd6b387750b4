package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.radix.internal.Partitions;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the ranges of a side that is expected to ascend, in the one pass that checks the claim. No row moves. */
final class PresortedRanges {
    private final TupleSource side;
    private final long[] splitters;
    private final int[] offsets;
    private final long[] firstKeys;
    private final long[] lastKeys;
    private final Operation operation;
    private volatile boolean refuted;

    private PresortedRanges(TupleSource side, long[] splitters, int chunks, Operation operation) {
        this.side = side;
        this.splitters = splitters;
        this.operation = operation;
        offsets = new int[splitters.length + 2];
        Arrays.fill(offsets, 1, offsets.length, side.rows());
        firstKeys = new long[chunks];
        lastKeys = new long[chunks];
        Arrays.fill(firstKeys, Long.MAX_VALUE);
        Arrays.fill(lastKeys, Long.MIN_VALUE);
    }

    /**
     * Returns the ranges that start at each splitter, or null if the keys do not ascend.
     *
     * @param side whose row ids are its own rows
     */
    static @Nullable Partitions partition(TupleSource side, long[] splitters, Operation operation) {
        int chunks = operation.workers.countFor(side.rows());
        PresortedRanges check = new PresortedRanges(side, splitters, chunks, operation);
        operation.workers.forEachChunk(side.rows(), chunks, check::scan);
        long greatest = Long.MIN_VALUE;
        for (int i = 0; i < chunks; i++) {
            check.refuted |= check.firstKeys[i] < greatest;
            greatest = Math.max(greatest, check.lastKeys[i]);
        }
        return check.refuted ? null : new Partitions(side, check.offsets);
    }

    private void scan(int chunk, long from, long to) {
        TupleSource.Reader reader = side.open(operation);
        int width = side.keyWidth();
        int splitter = 0;
        long last = Long.MIN_VALUE;
        for (long row = from; row < to && !refuted; row += Segments.BATCH) {
            operation.checkCancelled();
            TupleBatch batch = reader.tuples((int) row, Segments.batch(row, to));
            if (batch.size == 0) {
                continue;
            }
            long first = Segments.get(batch.keys, width, batch.firstKey);
            if (first < last || !batch.ascends(width)) {
                refuted = true;
            }
            if (first < firstKeys[chunk]) {
                firstKeys[chunk] = first;
            }
            last = Segments.get(batch.keys, width, batch.firstKey + batch.size - 1);
            for (int i = 0; splitter < splitters.length && splitters[splitter] <= last; splitter++) {
                while (Segments.get(batch.keys, width, batch.firstKey + i) < splitters[splitter]) {
                    i++;
                }
                startAt(splitter + 1, batch.payloads.getAtIndex(Segments.INT, batch.firstPayload + i));
            }
        }
        lastKeys[chunk] = last;
    }

    /** Each chunk reports its first row that reaches a splitter, and the earliest counts. */
    private synchronized void startAt(int range, int row) {
        offsets[range] = Math.min(offsets[range], row);
    }
}

package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Parts;
import io.lanework.radix.internal.Source;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the ranges of a side that is expected to ascend, in the one pass that checks the claim. No row moves. */
final class Presorted {
    private final Source side;
    private final long[] splitters;
    private final int[] offsets;
    private final long[] firstWords;
    private final long[] lastWords;
    private final Operation operation;
    private volatile boolean refuted;

    private Presorted(Source side, long[] splitters, int stretches, Operation operation) {
        this.side = side;
        this.splitters = splitters;
        this.operation = operation;
        offsets = new int[splitters.length + 2];
        Arrays.fill(offsets, 1, offsets.length, side.rows());
        firstWords = new long[stretches];
        lastWords = new long[stretches];
        Arrays.fill(firstWords, Long.MAX_VALUE);
        Arrays.fill(lastWords, Long.MIN_VALUE);
    }

    /**
     * Returns the ranges that start at each splitter, or null if the words do not ascend.
     *
     * @param side whose row ids are its own rows
     */
    static @Nullable Parts cut(Source side, long[] splitters, Operation operation) {
        int stretches = operation.workersFor(side.rows());
        Presorted check = new Presorted(side, splitters, stretches, operation);
        operation.forEachStretch(side.rows(), stretches, check::scan);
        long greatest = Long.MIN_VALUE;
        for (int i = 0; i < stretches; i++) {
            check.refuted |= check.firstWords[i] < greatest;
            greatest = Math.max(greatest, check.lastWords[i]);
        }
        return check.refuted ? null : new Parts(side, check.offsets);
    }

    private void scan(int stretch, long from, long to) {
        Source.Reader reader = side.open(operation);
        int width = side.keyWidth();
        int splitter = 0;
        for (long row = from; row < to && !refuted; row += Segments.BATCH) {
            operation.checkCancelled();
            Batch batch = reader.tuples((int) row, Segments.batch(row, to));
            if (batch.size == 0) {
                continue;
            }
            long first = Segments.get(batch.keys, width, batch.firstKey);
            if (first < lastWords[stretch] || !batch.ascends(width)) {
                refuted = true;
            }
            firstWords[stretch] = Math.min(firstWords[stretch], first);
            lastWords[stretch] = Segments.get(batch.keys, width, batch.firstKey + batch.size - 1);
            for (int i = 0; splitter < splitters.length && splitters[splitter] <= lastWords[stretch]; splitter++) {
                while (Segments.get(batch.keys, width, batch.firstKey + i) < splitters[splitter]) {
                    i++;
                }
                startAt(splitter + 1, batch.payloads.getAtIndex(Segments.INT, batch.firstPayload + i));
            }
        }
    }

    /** Each stretch reports its first row that reaches a splitter, and the earliest counts. */
    private synchronized void startAt(int range, int row) {
        offsets[range] = Math.min(offsets[range], row);
    }
}

package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Partitioning;
import io.lanework.radix.internal.Source;
import io.lanework.radix.internal.Tuples;

/**
 * One side, cut into partitions.
 *
 * @param offsets the row of {@code source} at which each partition starts, and then where the last ends
 */
@SuppressWarnings("ArrayRecordComponent")
record Parts(Source source, int[] offsets) {
    /** Moves the tuples of a side into their partitions. */
    static Parts scatter(Source side, Partitioning partitioning, Operation operation) {
        Tuples tuples = Tuples.allocate(side.rows(), side.keyWidth(), Integer.BYTES, operation);
        return new Parts(Source.of(tuples), partitioning.run(side, tuples, operation));
    }
}

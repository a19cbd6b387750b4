package io.lanework.radix.internal;

import io.lanework.kernels.internal.key.TupleSource;

/**
 * The result of a partitioning: a source, and where in it each partition lies.
 *
 * @param offsets the row of {@code source} at which each partition starts, and then where the last ends
 */
@SuppressWarnings("ArrayRecordComponent")
public record Partitions(TupleSource source, int[] offsets) {
    public int count() {
        return offsets.length - 1;
    }

    /** The rows of all partitions. */
    public int rows() {
        return offsets[count()];
    }

    public int rows(int partition) {
        return offsets[partition + 1] - offsets[partition];
    }

    public TupleSource partition(int partition) {
        return source.slice(offsets[partition], offsets[partition + 1]);
    }
}

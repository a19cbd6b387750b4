package io.lanework.radix.internal;

/**
 * Tuples in partitions.
 *
 * @param offsets the row of {@code source} at which each partition starts, and then where the last ends
 */
@SuppressWarnings("ArrayRecordComponent")
public record Parts(Source source, int[] offsets) {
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

    public Source partition(int partition) {
        return source.slice(offsets[partition], offsets[partition + 1]);
    }
}

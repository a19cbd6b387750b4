package io.lanework.radix;

/** How a partitioner moves rows to their partitions. All ways give the same output, and more may be added. */
public enum Scatter {
    /** Whichever way suits the size of the input, the number of partitions and the caches. */
    AUTO,
    /** Each row is stored straight into its partition. */
    PLAIN,
    /**
     * Rows gather in a buffer for each partition, and leave it as whole cache lines. Each worker's buffers take up to
     * four times the size of L2, or 256 bytes a partition if that is more.
     */
    WRITE_COMBINING
}

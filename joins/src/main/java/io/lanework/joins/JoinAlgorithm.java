package io.lanework.joins;

/** How a join finds partners. All algorithms give the same rows, and more may be added. */
public enum JoinAlgorithm {
    /** The planner chooses, and {@link Join#explain} says what and why. Its choices may change between releases. */
    AUTO,
    /** All workers build one hash table, then probe it. Best while that table fits in the caches. */
    NO_PARTITION_HASH,
    /** Both sides are partitioned by hash until each partition's table fits in L2. Best for a large build side. */
    RADIX_HASH,
    /** Both sides are partitioned by range and sorted in cache-sized runs, which a multiway merge brings together. */
    M_WAY,

    /** As {@link #M_WAY}, but the runs are merged two at a time, in several passes. */
    M_PASS,

    /** The build side is partitioned by range and sorted. Each worker sorts its chunk of the probe side, and none is merged. */
    MPSM,
    /**
     * The build side is grouped by key, and each group sorted by up to two inequalities, in which probe rows then search. It is the
     * algorithm of range joins and of as-of joins, whose sides it simply merges if both are in time order.
     */
    INEQUALITY
}

package io.lanework.joins;

/** A part of a join's time. More may be added. */
public enum JoinPhase {
    /** Looking at the keys and choosing how to join them. */
    PLAN,
    /** Partitioning both sides. */
    PARTITION,
    /** Filling hash tables. */
    BUILD,
    /** Sorting, with its merges. */
    SORT,
    /** Probing the tables or merging the sorted sides; includes residuals, and the consumer's time on those rows. */
    MATCH,
    /** All that has to wait for the last match: rows without partners, one-sided kinds, ordering, the final copy. */
    FINISH
}

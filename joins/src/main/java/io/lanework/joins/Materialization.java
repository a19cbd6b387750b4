package io.lanework.joins;

/** How the values of a {@linkplain Join#select selected} column get into a join's output. All ways give the same rows, and more may be added. */
public enum Materialization {
    /** The planner decides. */
    AUTO,

    /**
     * The values travel with their keys, through partitions, sorts and tables, in place of the row id. So the ranges of all
     * selected columns of that side must fit in 32 bits together, and nothing else may need its row ids: no residual, no key that is
     * matched by its hash, no order that takes sorting, and no kind that looks for that side's unmatched rows.
     */
    EARLY,

    /** Only the row id travels, and each batch then fetches its values. This always works. */
    LATE,

    /**
     * The probe side of a join without partitions is read in order. A batch in which each row has one partner is a slice of the
     * input, and any other is fetched.
     */
    IN_PLACE
}

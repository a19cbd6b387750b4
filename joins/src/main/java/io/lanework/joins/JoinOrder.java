package io.lanework.joins;

/**
 * The order of a join's rows. With any but {@link #ANY}, batches reach a consumer one at a time, though perhaps on
 * different threads. Where the algorithm does not yield the order by itself, the whole result is first sorted in scratch
 * memory; {@link Join#explain} tells. More orders may be added.
 */
public enum JoinOrder {
    /** No order is promised, and it may differ from run to run. */
    ANY,
    /** Left row ids ascend, and rows without one come last. A kind that returns only right rows orders those. */
    LEFT_ROWS,
    /**
     * Keys ascend, column by column as they were named, with nulls last. These are the keys of the right row for {@link
     * JoinKind#RIGHT} and the kinds that return only right rows, and otherwise those of the left row. In a full join,
     * right rows without a partner follow all others, in the order of their own keys. An inner merge join on integers
     * yields this order by itself.
     */
    KEYS
}

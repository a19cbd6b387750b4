package io.lanework.joins;

/**
 * Which rows a join returns. Two rows are <em>partners</em> if all their keys are equal and every residual is true of
 * them. More kinds may be added.
 */
public enum JoinKind {
    /** Each pair of partners. */
    INNER,
    /** Each pair of partners, and each left row without a partner, beside -1. */
    LEFT,
    /** Each pair of partners, and each right row without a partner, beside -1. */
    RIGHT,
    /** Each pair of partners, and each row of either side without a partner, beside -1. */
    FULL,
    /** Each left row that has a partner, once: SQL's {@code EXISTS}. */
    LEFT_SEMI,
    /** Each left row that has no partner: SQL's {@code NOT EXISTS}. */
    LEFT_ANTI,
    /** Each right row that has a partner, once. */
    RIGHT_SEMI,
    /** Each right row that has no partner. */
    RIGHT_ANTI,
    /**
     * Each left row once, with the value of SQL's {@code IN}. The mark is true if the row has a partner. Otherwise it is
     * null if some right row passes the residuals and, in every key, is equal or meets a null. Otherwise it is false. A
     * null-safe key is always either equal or not.
     */
    MARK,
    /** Each left row whose {@link #MARK} is false: SQL's {@code NOT IN}. */
    NULL_AWARE_ANTI
}

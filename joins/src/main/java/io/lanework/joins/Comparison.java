package io.lanework.joins;

/** How a left value must compare with a right value. */
public enum Comparison {
    /** Left {@code =} right. */
    EQUAL,
    /** Left {@code <>} right. */
    NOT_EQUAL,
    /** Left {@code <} right. */
    LESS,
    /** Left {@code <=} right. */
    LESS_OR_EQUAL,
    /** Left {@code >} right. */
    GREATER,
    /** Left {@code >=} right. */
    GREATER_OR_EQUAL
}

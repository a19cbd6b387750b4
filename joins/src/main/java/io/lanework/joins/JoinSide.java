package io.lanework.joins;

/** One of a join's two inputs. */
public enum JoinSide {
    /** The input whose columns are named first. */
    LEFT,
    /** The input whose columns are named second. */
    RIGHT;

    /** {@return the opposite side} */
    public JoinSide other() {
        return this == LEFT ? RIGHT : LEFT;
    }
}

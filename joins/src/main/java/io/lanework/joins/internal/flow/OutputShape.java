package io.lanework.joins.internal.flow;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Which columns of row ids or marks a join kind returns. */
public enum OutputShape {
    PAIRS,
    LEFT_ROWS,
    RIGHT_ROWS,
    /** Left rows, with their marks in the place of right rows. */
    MARKED;

    public static OutputShape of(JoinKind kind) {
        return switch (kind) {
            case INNER, LEFT, RIGHT, FULL -> PAIRS;
            case LEFT_SEMI, LEFT_ANTI, NULL_AWARE_ANTI -> LEFT_ROWS;
            case RIGHT_SEMI, RIGHT_ANTI -> RIGHT_ROWS;
            case MARK -> MARKED;
        };
    }

    /** Whether there are row ids of this side. */
    public boolean has(JoinSide side) {
        return this == PAIRS || (this == RIGHT_ROWS) == (side == JoinSide.RIGHT);
    }

    /** The side that a one-sided kind returns. */
    public JoinSide keptSide() {
        return this == RIGHT_ROWS ? JoinSide.RIGHT : JoinSide.LEFT;
    }

    /** Whether this side's column is in use, for row ids or marks. */
    public boolean fills(JoinSide side) {
        return this == MARKED || has(side);
    }

    public void checkMarked() {
        if (this != MARKED) {
            throw new IllegalStateException("these rows have no marks; only the result of JoinKind.MARK has");
        }
    }

    public static @Nullable Boolean toMark(int code) {
        return code < 0 ? null : code > 0;
    }

    /** Lists the first {@code shown} of so many rows, given each side's ints by their index. */
    public String show(long size, int shown, IntUnaryOperator left, IntUnaryOperator right) {
        StringJoiner text = new StringJoiner(", ", "[", size > shown ? ", ...]" : "]");
        for (int i = 0; i < Math.min(size, shown); i++) {
            text.add(
                    switch (this) {
                        case PAIRS -> "(" + left.applyAsInt(i) + ", " + right.applyAsInt(i) + ")";
                        case LEFT_ROWS -> Integer.toString(left.applyAsInt(i));
                        case RIGHT_ROWS -> Integer.toString(right.applyAsInt(i));
                        case MARKED -> left.applyAsInt(i) + ": " + toMark(right.applyAsInt(i));
                    });
        }
        return text.toString();
    }
}

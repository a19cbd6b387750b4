package io.lanework.joins.internal.inequality;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The conditions that an inequality join settles by itself. Any others are left to the filters.
 *
 * @param inequalities up to two that order their columns, or one that is {@code NOT_EQUAL}
 */
public record InequalityMatch(
        List<KeyCondition> keys, List<Condition.Compared> inequalities, JoinSide buildSide, Goal goal) {
    /** What is wanted for each probe row. */
    public enum Goal {
        /** All build rows that pass. */
        ALL,
        /** Any one of them. */
        ANY,
        /** The one that passes most narrowly, as in an as-of join. */
        NEAREST,
        /** Only how many there are. */
        COUNT
    }

    public InequalityMatch withGoal(Goal other) {
        return new InequalityMatch(keys, inequalities, buildSide, other);
    }

    /** Whether one column of a side lies between two of the other, as a point does in an interval. */
    public static boolean isBand(List<Condition.Compared> inequalities, JoinSide side) {
        if (inequalities.size() != 2) {
            return false;
        }
        Condition.Compared first = inequalities.getFirst();
        Condition.Compared second = inequalities.getLast();
        return first.isLess(side) != second.isLess(side)
                && areTheSame(first.columns().on(side), second.columns().on(side));
    }

    /** A column that was named twice may since have been copied twice. */
    private static boolean areTheSame(ColumnData one, ColumnData other) {
        return one.equals(other)
                || (one.type() == other.type()
                        && one.isFlat()
                        && other.isFlat()
                        && one.type().byteSize() > 0
                        && one.values().mismatch(other.values()) < 0);
    }

    /** Returns all rows of a side that are set in some bitmaps, but for those that a null keeps from any partner. */
    public SideRows rows(JoinSide side, List<Bitmap> takingPart, int rows) {
        List<Bitmap> bitmaps = new ArrayList<>(takingPart);
        List<Condition> strict = new ArrayList<>(inequalities);
        keys.stream().filter(key -> !key.matchesNulls()).forEach(strict::add);
        for (Condition condition : strict) {
            Bitmap validity =
                    Objects.requireNonNull(condition.columns()).on(side).validity();
            if (validity != null && !bitmaps.contains(validity)) {
                bitmaps.add(validity);
            }
        }
        return new SideRows(side, bitmaps, 0, rows);
    }

    /** Whether the least or the greatest value of each key answers for all its rows. */
    public boolean keepsOnlyExtremes() {
        return goal == Goal.ANY && inequalities.size() == 1;
    }

    /** Whether it has two inequalities on different build columns, so that a row's partners need not lie next to each other in any order. */
    public boolean hasIndependentBounds() {
        return inequalities.size() == 2 && !isBand(inequalities, buildSide);
    }
}

package io.lanework.joins.internal.spec;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.work.Operation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A whole join, as the caller described it.
 *
 * @param conditions keys and residuals as they were named; the first is a key
 */
public record Spec(
        List<Condition> conditions,
        JoinKind kind,
        JoinAlgorithm algorithm,
        Tuning tuning,
        JoinOrder order,
        Set<JoinSide> sorted) {

    public static Spec on(Key key) {
        return new Spec(List.of(key), JoinKind.INNER, JoinAlgorithm.AUTO, new Tuning(), JoinOrder.ANY, Set.of());
    }

    public Spec and(Condition condition) {
        Columns columns = columnsOf(condition);
        for (JoinSide side : JoinSide.values()) {
            if (columns != null && columns.on(side).size() != rows(side)) {
                throw new IllegalArgumentException(
                        "the " + name(side) + " column has " + columns.on(side).size()
                                + " rows, but the first " + name(side) + " key has " + rows(side)
                                + "; all columns of one side must have the same length");
            }
        }
        List<Condition> more = new ArrayList<>(conditions);
        more.add(condition);
        return new Spec(List.copyOf(more), kind, algorithm, tuning, order, sorted);
    }

    public Spec withKind(JoinKind kind) {
        return new Spec(conditions, kind, algorithm, tuning, order, sorted);
    }

    public Spec withAlgorithm(JoinAlgorithm algorithm) {
        return new Spec(conditions, kind, algorithm, tuning, order, sorted);
    }

    public Spec withTuning(Tuning tuning) {
        return new Spec(conditions, kind, algorithm, tuning, order, sorted);
    }

    public Spec withOrder(JoinOrder order) {
        return new Spec(conditions, kind, algorithm, tuning, order, sorted);
    }

    public Spec withSorted(JoinSide side) {
        Set<JoinSide> more = EnumSet.of(side);
        more.addAll(sorted);
        return new Spec(conditions, kind, algorithm, tuning, order, more);
    }

    /** Returns this join for some of its rows, of whose order nothing is known or wanted. */
    public Spec unordered() {
        return new Spec(conditions, kind, algorithm, tuning, JoinOrder.ANY, Set.of());
    }

    public List<Key> keys() {
        List<Key> keys = new ArrayList<>();
        for (Condition condition : conditions) {
            if (condition instanceof Key key) {
                keys.add(key);
            }
        }
        return keys;
    }

    public List<Condition> residuals() {
        List<Condition> residuals = new ArrayList<>(conditions);
        residuals.removeIf(Key.class::isInstance);
        return residuals;
    }

    public int rows(JoinSide side) {
        return ((Key) conditions.getFirst()).columns().on(side).size();
    }

    public long inputRows() {
        return (long) rows(JoinSide.LEFT) + rows(JoinSide.RIGHT);
    }

    /** Checks that every worker can read every column. */
    public void checkReadable(Operation operation) {
        for (Condition condition : conditions) {
            Columns columns = columnsOf(condition);
            if (columns != null) {
                ColumnData.open("the left column of " + label(condition), columns.left(), operation);
                ColumnData.open("the right column of " + label(condition), columns.right(), operation);
            }
        }
    }

    /** Names a condition by its place among the keys or the residuals, from 1. */
    public String label(Condition condition) {
        return condition instanceof Key
                ? "key " + (keys().indexOf(condition) + 1)
                : "residual " + (residuals().indexOf(condition) + 1);
    }

    public static String name(JoinSide side) {
        return side.name().toLowerCase(Locale.ROOT);
    }

    private static @Nullable Columns columnsOf(Condition condition) {
        return condition instanceof Key key
                ? key.columns()
                : condition instanceof Condition.Compared compared ? compared.columns() : null;
    }

    @Override
    public String toString() {
        StringJoiner on = new StringJoiner(" and ");
        conditions.forEach(condition -> on.add(condition.toString()));
        return String.format(
                Locale.ROOT,
                "%s join of %,d left and %,d right rows on %s",
                kind,
                rows(JoinSide.LEFT),
                rows(JoinSide.RIGHT),
                on);
    }
}

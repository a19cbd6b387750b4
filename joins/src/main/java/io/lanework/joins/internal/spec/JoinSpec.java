package io.lanework.joins.internal.spec;

import io.lanework.joins.Comparison;
import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning.PredicateOrder;
import io.lanework.joins.Residual;
import io.lanework.joins.TableScheme;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A whole join, as the caller described it.
 *
 * @param conditions keys and residuals as they were named; the first is a key
 * @param partitions the offsets that the caller declared, for both sides or neither
 */
public record JoinSpec(
        List<Condition> conditions,
        JoinKind kind,
        JoinAlgorithm algorithm,
        TuningValues tuning,
        JoinOrder order,
        Set<JoinSide> sorted,
        Map<JoinSide, int[]> partitions,
        OutputSpec output,
        List<Restriction> restrictions) {
    /** Only the rows of a side for which a boolean column is true take part. */
    public record Restriction(JoinSide side, ColumnData condition) {}

    public static JoinSpec on(KeyCondition key) {
        return new JoinSpec(
                List.of(key),
                JoinKind.INNER,
                JoinAlgorithm.AUTO,
                TuningValues.DEFAULTS,
                JoinOrder.ANY,
                Set.of(),
                Map.of(),
                OutputSpec.ROW_IDS,
                List.of());
    }

    public JoinSpec and(Condition condition) {
        ColumnPair columns = condition.columns();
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
        return withConditions(more);
    }

    public JoinSpec withOutput(OutputSpec output) {
        return new JoinSpec(conditions, kind, algorithm, tuning, order, sorted, partitions, output, restrictions);
    }

    public JoinSpec select(JoinSide side, List<Column> columns) {
        List<OutputSpec.Selected> more = new ArrayList<>(output.columns());
        for (Column column : columns) {
            if (column.size() != rows(side)) {
                throw new IllegalArgumentException(
                        "output column " + more.size() + " has " + column.size() + " rows, but the " + name(side)
                                + " side has " + rows(side) + "; all columns of one side must have the same length");
            }
            more.add(new OutputSpec.Selected(side, (ColumnData) column));
        }
        return withOutput(new OutputSpec(List.copyOf(more), output.rowIdsAsked()));
    }

    public JoinSpec restrict(JoinSide side, Column condition) {
        List<Restriction> more = new ArrayList<>(restrictions);
        more.add(new Restriction(side, ColumnData.condition("condition", condition, rows(side))));
        return new JoinSpec(conditions, kind, algorithm, tuning, order, sorted, partitions, output, List.copyOf(more));
    }

    /** The bitmaps in all of which a row of a side must be set to take part. */
    public List<Bitmap> restrictions(JoinSide side) {
        List<Bitmap> bitmaps = new ArrayList<>();
        for (Restriction restriction : restrictions) {
            if (restriction.side == side) {
                bitmaps.addAll(restriction.condition.trueRows());
            }
        }
        return bitmaps;
    }

    /** The bitmaps in all of which a row must be set to have a partner: restrictions, and the validity of keys whose nulls have none. */
    public List<Bitmap> takingPart(JoinSide side) {
        List<Bitmap> bitmaps = restrictions(side);
        for (Condition condition : conditions) {
            if (condition instanceof KeyCondition key && !key.matchesNulls()) {
                Bitmap validity = key.columns().on(side).validity();
                if (validity != null) {
                    bitmaps.add(validity);
                }
            }
        }
        return bitmaps;
    }

    public JoinSpec withKind(JoinKind kind) {
        return new JoinSpec(conditions, kind, algorithm, tuning, order, sorted, partitions, output, restrictions);
    }

    public JoinSpec withAlgorithm(JoinAlgorithm algorithm) {
        return new JoinSpec(conditions, kind, algorithm, tuning, order, sorted, partitions, output, restrictions);
    }

    public JoinSpec withTuning(TuningValues tuning) {
        return new JoinSpec(conditions, kind, algorithm, tuning, order, sorted, partitions, output, restrictions);
    }

    public JoinSpec withOrder(JoinOrder order) {
        return new JoinSpec(conditions, kind, algorithm, tuning, order, sorted, partitions, output, restrictions);
    }

    public JoinSpec withSorted(JoinSide side) {
        Set<JoinSide> more = EnumSet.of(side);
        more.addAll(sorted);
        return new JoinSpec(conditions, kind, algorithm, tuning, order, more, partitions, output, restrictions);
    }

    public JoinSpec withPartitions(int[] left, int[] right) {
        if (left.length != right.length) {
            throw new IllegalArgumentException("leftOffsets has " + left.length + " entries and rightOffsets "
                    + right.length + "; both sides must have the same partitions");
        }
        Map<JoinSide, int[]> offsets =
                Map.of(JoinSide.LEFT, checked(JoinSide.LEFT, left), JoinSide.RIGHT, checked(JoinSide.RIGHT, right));
        return new JoinSpec(conditions, kind, algorithm, tuning, order, sorted, offsets, output, restrictions);
    }

    private int[] checked(JoinSide side, int[] given) {
        int[] offsets = given.clone();
        if (offsets.length < 2
                || offsets[0] != 0
                || offsets[offsets.length - 1] != rows(side)
                || IntStream.range(1, offsets.length).anyMatch(i -> offsets[i] < offsets[i - 1])) {
            throw new IllegalArgumentException(
                    name(side) + "Offsets must rise from 0 to " + rows(side) + ", the rows of that side");
        }
        return offsets;
    }

    /** Returns this join with other columns in its keys and comparisons, which are numbered as they were named. */
    private JoinSpec withColumns(IntFunction<ColumnPair> columns) {
        List<Condition> bound = new ArrayList<>();
        int next = 0;
        for (Condition condition : conditions) {
            bound.add(
                    switch (condition) {
                        case KeyCondition key ->
                            new KeyCondition(columns.apply(next++), key.nulls(), key.floats(), key.estimate());
                        case Condition.Compared compared ->
                            new Condition.Compared(columns.apply(next++), compared.comparison(), compared.estimate());
                        case Condition.Custom custom -> custom;
                    });
        }
        return withConditions(bound);
    }

    /** Returns this join of other rows. Each side has a column for each key and comparison, and then its selected ones. */
    public JoinSpec withSides(JoinSide side, List<ColumnData> own, List<ColumnData> other) {
        List<ColumnData> left = side == JoinSide.LEFT ? own : other;
        List<ColumnData> right = side == JoinSide.LEFT ? other : own;
        int compared = columns().size();
        return withColumns(i -> new ColumnPair(left.get(i), right.get(i)))
                .withOutput(output.with(i -> (output.columns().get(i).side() == JoinSide.LEFT ? left : right)
                        .get(compared + output.placeInSide(i))));
    }

    /** The types of a batch of one side, as {@link #withSides} takes it. */
    public List<ColumnType> batchTypes(JoinSide side) {
        return Stream.concat(columns().stream().map(pair -> pair.on(side)), output.of(side).stream())
                .map(ColumnData::type)
                .toList();
    }

    /** Returns this join with only the types of its columns, so that it keeps none of their memory alive. */
    public JoinSpec withoutRows() {
        List<ColumnPair> all = columns();
        return withColumns(i -> ColumnPair.of(
                        Column.empty(all.get(i).left().type()),
                        Column.empty(all.get(i).right().type())))
                .withOutput(output.with(i ->
                        (ColumnData) Column.empty(output.columns().get(i).data().type())));
    }

    /** Returns this join with other code for the caller's own predicates. */
    public JoinSpec withPredicates(List<Residual.Predicate> predicates) {
        long own =
                conditions.stream().filter(Condition.Custom.class::isInstance).count();
        if (predicates.size() != own) {
            throw new IllegalArgumentException("there are " + predicates.size() + " predicates, but the join has " + own
                    + " of its own; give none, or one for each");
        }
        Iterator<Residual.Predicate> next = predicates.iterator();
        List<Condition> replaced = new ArrayList<>(conditions);
        replaced.replaceAll(condition -> condition instanceof Condition.Custom custom
                ? new Condition.Custom(custom.name(), next.next(), custom.estimate())
                : condition);
        return withConditions(replaced);
    }

    /**
     * Returns this join with its equal residuals as keys, so that rows are looked up by them and not filtered. A tuning
     * that depends on which keys there are leaves them as they were named.
     */
    public JoinSpec withEqualitiesAsKeys() {
        if (conditions.size() == 1
                || tuning.table == TableScheme.ARRAY
                || tuning.predicateOrder == PredicateOrder.AS_WRITTEN
                || tuning.predicateOrder == PredicateOrder.BY_SELECTIVITY) {
            return this;
        }
        List<Condition> keyed = new ArrayList<>(conditions);
        keyed.replaceAll(condition -> condition instanceof Condition.Compared compared
                        && compared.comparison() == Comparison.EQUAL
                ? new KeyCondition(compared.columns(), KeyCondition.Nulls.FAIL, FloatEquality.SQL, compared.estimate())
                : condition);
        return withConditions(keyed);
    }

    private JoinSpec withConditions(List<Condition> others) {
        return new JoinSpec(
                List.copyOf(others), kind, algorithm, tuning, order, sorted, partitions, output, restrictions);
    }

    /** Returns a further join that this one needs, of whose rows nothing is known and no order is wanted. */
    public JoinSpec forStep() {
        return new JoinSpec(
                conditions,
                kind,
                algorithm,
                tuning.forStep(),
                JoinOrder.ANY,
                Set.of(),
                Map.of(),
                OutputSpec.ROW_IDS,
                restrictions);
    }

    /** The columns of the keys and comparisons, as they were named. */
    public List<ColumnPair> columns() {
        return conditions.stream()
                .map(Condition::columns)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The conditions that {@link #columns} belong to. */
    public List<Condition> conditionsOnColumns() {
        return conditions.stream()
                .filter(condition -> condition.columns() != null)
                .toList();
    }

    /** Those that were named as keys come first. */
    public List<KeyCondition> keys() {
        List<KeyCondition> keys = new ArrayList<>();
        int named = 0;
        for (Condition condition : conditions) {
            if (condition instanceof KeyCondition key) {
                keys.add(wasNamedAsKey(key) ? named++ : keys.size(), key);
            }
        }
        return keys;
    }

    public List<Condition> residuals() {
        List<Condition> residuals = new ArrayList<>(conditions);
        residuals.removeIf(KeyCondition.class::isInstance);
        return residuals;
    }

    public int rows(JoinSide side) {
        return ((KeyCondition) conditions.getFirst()).columns().on(side).size();
    }

    /** Where the declared partitions of a side start. */
    public int[] offsets(JoinSide side) {
        return Objects.requireNonNull(partitions.get(side));
    }

    public long inputRows() {
        return (long) rows(JoinSide.LEFT) + rows(JoinSide.RIGHT);
    }

    /** Checks that the kind returns the side of each output column. */
    public void checkOutput() {
        for (int i = 0; i < output.columns().size(); i++) {
            JoinSide side = output.columns().get(i).side();
            if (!OutputShape.of(kind).has(side)) {
                throw new IllegalArgumentException(
                        "output column " + i + " is of the " + name(side) + " side, but " + kind + " returns only "
                                + name(side.other()) + " rows; select none of it, or use another kind");
            }
        }
    }

    /** Returns this join with each column {@linkplain ColumnData#open opened}. */
    public JoinSpec open(Operation operation) {
        for (Restriction restriction : restrictions) {
            ColumnData.open(
                    "the bitmap that restricts the " + name(restriction.side) + " side",
                    restriction.condition,
                    operation);
        }
        List<ColumnPair> compared = new ArrayList<>();
        for (Condition condition : conditions) {
            ColumnPair columns = condition.columns();
            if (columns != null) {
                compared.add(new ColumnPair(
                        ColumnData.open("the left column of " + label(condition), columns.left(), operation),
                        ColumnData.open("the right column of " + label(condition), columns.right(), operation)));
            }
        }
        OutputSpec open = output.with(i ->
                ColumnData.open("output column " + i, output.columns().get(i).data(), operation));
        return operation.workers.isWatching() ? withColumns(compared::get).withOutput(open) : this;
    }

    /** Names a condition by its place among those that were named as keys, or as residuals, from 1. */
    public String label(Condition condition) {
        boolean isKey = wasNamedAsKey(condition);
        int place = 0;
        for (Condition other : conditions.subList(0, conditions.indexOf(condition) + 1)) {
            place += wasNamedAsKey(other) == isKey ? 1 : 0;
        }
        return (isKey ? "key " : "residual ") + place;
    }

    private static boolean wasNamedAsKey(Condition condition) {
        return condition instanceof KeyCondition key && key.nulls() != KeyCondition.Nulls.FAIL;
    }

    public static String name(JoinSide side) {
        return side.name().toLowerCase(Locale.ROOT);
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

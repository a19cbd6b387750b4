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
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A whole join, as the caller described it. Only a fresh copy is ever changed. */
public final class JoinSpec implements Cloneable {
    /** Only the rows of a side for which a boolean column is true take part. */
    public record Restriction(JoinSide side, ColumnData condition) {}

    /** Keys, residuals and any as-of condition, as they were named. */
    public List<Condition> conditions = List.of();

    public JoinKind kind = JoinKind.INNER;
    public JoinAlgorithm algorithm = JoinAlgorithm.AUTO;
    public TuningValues tuning = TuningValues.DEFAULTS;
    public JoinOrder order = JoinOrder.ANY;
    public Set<JoinSide> sorted = Set.of();
    public OutputSpec output = OutputSpec.ROW_IDS;
    public List<Restriction> restrictions = List.of();

    /** Where each partition that the caller declared starts, for both sides or neither. */
    public Map<JoinSide, int[]> partitions = Map.of();

    /** The sides that no longer have all of the caller's rows. */
    public Map<JoinSide, Subset> subsets = Map.of();

    /** How this join differs from the caller's, for its explanation. */
    public List<String> rewrites = List.of();

    public static JoinSpec on(KeyCondition key) {
        return new JoinSpec().withConditions(List.of(key));
    }

    /** Returns a changed copy. */
    public JoinSpec with(Consumer<JoinSpec> change) {
        try {
            JoinSpec copy = (JoinSpec) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    public JoinSpec and(Condition condition) {
        ColumnPair columns = condition.columns();
        for (JoinSide side : JoinSide.values()) {
            if (columns != null && !fits(side, columns.on(side))) {
                throw new IllegalArgumentException(
                        "the " + name(side) + " column has " + columns.on(side).size()
                                + " rows, but the first " + name(side) + (keys().isEmpty() ? " column" : " key")
                                + " has " + rows(side)
                                + "; all columns of one side must have the same length");
            }
        }
        if (condition instanceof Condition.AsOf && asOf() != null) {
            throw new IllegalStateException("the join is already " + asOf()
                    + ", and only one row can be the nearest; add further comparisons with where");
        }
        List<Condition> more = new ArrayList<>(conditions);
        more.add(condition);
        return withConditions(more);
    }

    public JoinSpec select(JoinSide side, List<Column> columns) {
        ColumnData first = firstColumn(side);
        List<OutputSpec.Selected> more = new ArrayList<>(output.columns());
        for (Column column : columns) {
            first = first == null ? (ColumnData) column : first;
            if (column.size() != first.size()) {
                throw new IllegalArgumentException("output column " + more.size() + " has " + column.size()
                        + " rows, but the " + name(side) + " side has " + first.size()
                        + "; all columns of one side must have the same length");
            }
            more.add(new OutputSpec.Selected(side, (ColumnData) column));
        }
        return with(copy -> copy.output = new OutputSpec(more, output.rowIdsAsked()));
    }

    public JoinSpec restrict(JoinSide side, Column condition) {
        List<Restriction> more = new ArrayList<>(restrictions);
        more.add(new Restriction(
                side,
                ColumnData.condition("condition", condition, fits(side, condition) ? condition.size() : rows(side))));
        return with(copy -> copy.restrictions = more);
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

    /** An upper bound on the rows of a side that its restrictions leave. */
    public long rowsTakingPart(JoinSide side) {
        long rows = rows(side);
        for (Bitmap restriction : restrictions(side)) {
            rows = Math.min(rows, restriction.count(0, rows(side)));
        }
        return rows;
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

    public JoinSpec withSorted(JoinSide side) {
        Set<JoinSide> more = EnumSet.of(side);
        more.addAll(sorted);
        return with(copy -> copy.sorted = more);
    }

    public JoinSpec withPartitions(int[] left, int[] right) {
        if (left.length != right.length) {
            throw new IllegalArgumentException("leftOffsets has " + left.length + " entries and rightOffsets "
                    + right.length + "; both sides must have the same partitions");
        }
        Map<JoinSide, int[]> offsets = Map.of(
                JoinSide.LEFT,
                SpecChecks.offsets(this, JoinSide.LEFT, left),
                JoinSide.RIGHT,
                SpecChecks.offsets(this, JoinSide.RIGHT, right));
        return with(copy -> copy.partitions = offsets);
    }

    /** The columns of a side as a batch has them: one for each key and comparison, and then the selected ones. */
    public List<ColumnData> batch(JoinSide side) {
        List<ColumnData> batch = new ArrayList<>();
        columns().forEach(pair -> batch.add(pair.on(side)));
        batch.addAll(output.of(side));
        return batch;
    }

    public List<ColumnType> batchTypes(JoinSide side) {
        return batch(side).stream().map(ColumnData::type).toList();
    }

    /** Returns this join with another {@link #batch} on one side. */
    public JoinSpec withBatch(JoinSide side, List<ColumnData> batch) {
        Iterator<ColumnData> next = batch.iterator();
        List<Condition> bound = new ArrayList<>(conditions);
        bound.replaceAll(condition -> switch (condition) {
            case KeyCondition key ->
                new KeyCondition(key.columns().with(side, next.next()), key.nulls(), key.floats(), key.estimate());
            case Condition.Compared old ->
                new Condition.Compared(old.columns().with(side, next.next()), old.comparison(), old.estimate());
            case Condition.AsOf old ->
                new Condition.AsOf(
                        new Condition.Compared(
                                old.columns().with(side, next.next()),
                                old.times().comparison(),
                                old.estimate()),
                        old.tolerance());
            case Condition.Custom custom -> custom;
        });
        List<OutputSpec.Selected> selected = new ArrayList<>(output.columns());
        selected.replaceAll(column -> column.side() == side ? new OutputSpec.Selected(side, next.next()) : column);
        return withConditions(bound).with(copy -> copy.output = new OutputSpec(selected, output.rowIdsAsked()));
    }

    /** Returns this join with only some rows of a side, none of which a restriction rules out. */
    public JoinSpec withSubset(JoinSide side, Subset subset, List<ColumnData> batch) {
        Map<JoinSide, Subset> more = new EnumMap<>(Map.of(side, subset));
        more.putAll(subsets);
        return withBatch(side, batch).with(copy -> {
            copy.subsets = more;
            copy.restrictions = restrictions.stream()
                    .filter(restriction -> restriction.side != side)
                    .toList();
        });
    }

    public JoinSpec noting(String rewrite) {
        return with(copy -> copy.rewrites =
                Stream.concat(rewrites.stream(), Stream.of(rewrite)).toList());
    }

    /** Whether the rows of a side get the caller's ids back before they are output. */
    public boolean restoresIds(JoinSide side) {
        Subset subset = subsets.get(side);
        return subset != null && !subset.hasOutput() && OutputShape.of(kind).has(side);
    }

    /** Returns this join with only the types of its columns, so that it keeps none of their memory alive. */
    public JoinSpec withoutRows() {
        JoinSpec empty = this;
        for (JoinSide side : JoinSide.values()) {
            empty = empty.withBatch(
                    side,
                    batchTypes(side).stream()
                            .map(type -> (ColumnData) Column.empty(type))
                            .toList());
        }
        return empty;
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
     * that depends on which keys there are leaves them as they were named, and so does an as-of join, in which a key would change which row is the nearest.
     */
    public JoinSpec withEqualitiesAsKeys() {
        if ((conditions.size() == 1 && conditions.getFirst() instanceof KeyCondition)
                || asOf() != null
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

    public JoinSpec withConditions(List<Condition> others) {
        return with(copy -> copy.conditions = others);
    }

    /** Returns a further join that this one needs, of whose rows nothing is known and no order is wanted. */
    public JoinSpec forStep() {
        return with(step -> {
            step.tuning = tuning.forStep();
            step.order = JoinOrder.ANY;
            step.sorted = Set.of();
            step.partitions = Map.of();
            step.output = OutputSpec.ROW_IDS;
        });
    }

    /** The columns of the keys and comparisons, as they were named. */
    public List<ColumnPair> columns() {
        return conditions.stream()
                .map(Condition::columns)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Where a key's column is in a {@link #batch}. */
    public int placeOf(KeyCondition key) {
        return conditions.stream()
                .filter(condition -> condition.columns() != null)
                .toList()
                .indexOf(key);
    }

    /** Whether a key has a null in some batches of one side. */
    public boolean hasNullKey(List<BatchData> batches) {
        return keys().stream()
                .map(this::placeOf)
                .anyMatch(place -> batches.stream()
                        .anyMatch(batch -> batch.data().get(place).validity() != null));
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

    /** That of its first column. A join without keys may have none yet, and then this is 0. */
    public int rows(JoinSide side) {
        ColumnData first = firstColumn(side);
        return first == null ? 0 : first.size();
    }

    /** Whether a column has the rows of a side, or is its first. */
    private boolean fits(JoinSide side, Column column) {
        return firstColumn(side) == null || column.size() == rows(side);
    }

    public @Nullable ColumnData firstColumn(JoinSide side) {
        for (int i = 0; i < conditions.size(); i++) {
            ColumnPair columns = conditions.get(i).columns();
            if (columns != null) {
                return columns.on(side);
            }
        }
        return Stream.concat(
                        output.of(side).stream(),
                        restrictions.stream().filter(each -> each.side == side).map(Restriction::condition))
                .findFirst()
                .orElse(null);
    }

    public Condition.@Nullable AsOf asOf() {
        for (int i = 0; i < conditions.size(); i++) {
            if (conditions.get(i) instanceof Condition.AsOf asOf) {
                return asOf;
            }
        }
        return null;
    }

    public JoinSpec withTolerance(Number tolerance) {
        if (asOf() == null) {
            throw new IllegalStateException("the join has no times to be within a tolerance of; call asOf first");
        }
        List<Condition> changed = new ArrayList<>(conditions);
        changed.replaceAll(condition -> condition instanceof Condition.AsOf asOf ? asOf.within(tolerance) : condition);
        return withConditions(changed);
    }

    public long inputRows() {
        return (long) rows(JoinSide.LEFT) + rows(JoinSide.RIGHT);
    }

    /** Returns this join with each column {@linkplain ColumnData#openEncoded opened}. Only restrictions are decoded. */
    public JoinSpec open(Operation operation) {
        List<Restriction> open = new ArrayList<>(restrictions);
        open.replaceAll(old -> new Restriction(
                old.side,
                ColumnData.open(
                        "the bitmap that restricts the " + name(old.side) + " side", old.condition, operation)));
        return with(copy -> copy.restrictions = open)
                .withBatch(JoinSide.LEFT, open(JoinSide.LEFT, operation))
                .withBatch(JoinSide.RIGHT, open(JoinSide.RIGHT, operation));
    }

    private List<ColumnData> open(JoinSide side, Operation operation) {
        List<ColumnData> batch = new ArrayList<>();
        for (Condition condition : conditions) {
            ColumnPair columns = condition.columns();
            if (columns != null) {
                batch.add(ColumnData.openEncoded(
                        "the " + name(side) + " column of " + label(condition), columns.on(side), operation));
            }
        }
        for (int i = 0; i < output.columns().size(); i++) {
            if (output.columns().get(i).side() == side) {
                batch.add(ColumnData.openEncoded(
                        "output column " + i, output.columns().get(i).data(), operation));
            }
        }
        return batch;
    }

    /** Names a condition by its place among those that were named as keys, or as residuals, from 1. */
    public String label(Condition condition) {
        if (condition instanceof Condition.AsOf) {
            return "the as-of condition";
        }
        boolean isKey = wasNamedAsKey(condition);
        int place = 0;
        for (Condition other : conditions.subList(0, conditions.indexOf(condition) + 1)) {
            place += wasNamedAsKey(other) == isKey && !(other instanceof Condition.AsOf) ? 1 : 0;
        }
        return (isKey ? "key " : "residual ") + place;
    }

    static boolean wasNamedAsKey(Condition condition) {
        return condition instanceof KeyCondition key && key.nulls() != KeyCondition.Nulls.FAIL;
    }

    public static String name(JoinSide side) {
        return side.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        StringJoiner on = new StringJoiner(" and ").setEmptyValue("nothing");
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

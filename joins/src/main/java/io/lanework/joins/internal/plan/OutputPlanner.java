package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.PackedFormat;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinSide;
import io.lanework.joins.Materialization;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.inequality.AsOfSweep;
import io.lanework.joins.internal.inequality.InequalityJoin;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.match.NoPartitionJoin;
import io.lanework.joins.internal.match.RadixHashJoin;
import io.lanework.joins.internal.match.SortMergeJoin;
import io.lanework.joins.internal.output.CarriedColumns;
import io.lanework.joins.internal.output.SidePlan;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.select.RowLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses how each output column is materialized, once the algorithm is known. */
public final class OutputPlanner {
    /** Moving a row wider than this to its partition costs as much as the cache miss that it saves. */
    private static final int MAX_MOVED_BYTES = 16;

    private final JoinPlan plan;
    private final JoinSpec spec;
    private final JoinSide side;
    private final List<ColumnData> columns;
    private final boolean mayBeMissing;
    private final Operation operation;

    /** What the tuning asks for each column. */
    private final List<Materialization> asked = new ArrayList<>();

    private OutputPlanner(JoinPlan plan, JoinSide side, Operation operation) {
        this.plan = plan;
        this.side = side;
        this.operation = operation;
        spec = plan.spec;
        columns = spec.output.moved(side);
        mayBeMissing = SidePlan.mayBeMissing(spec.kind, side);
        for (int column = 0; column < spec.output.columns().size(); column++) {
            if (spec.output.columns().get(column).side() == side) {
                asked.add(asked(column));
            }
        }
    }

    static SidePlan choose(JoinPlan plan, JoinSide side, Operation operation) {
        return plan.spec.output.moved(side).isEmpty()
                ? SidePlan.late(plan.spec, side, false)
                : new OutputPlanner(plan, side, operation).choose();
    }

    /** For the build side of a {@code JoinTable}. */
    public static SidePlan ofTable(JoinSpec spec, JoinSide side, ConditionPlan conditions, Operation operation) {
        List<ColumnData> columns = spec.output.moved(side);
        boolean mayCarry = obstacleToEarly(spec, side, conditions, false) == null && missTheCache(columns, operation);
        CarriedColumns carried = mayCarry ? CarriedColumns.of(columns, PackedFormat.MAX_VALUE_BITS, operation) : null;
        return carried != null
                ? new SidePlan(
                        columns,
                        Collections.nCopies(columns.size(), Materialization.EARLY),
                        carried,
                        false,
                        SidePlan.mayBeMissing(spec.kind, side))
                : SidePlan.late(spec, side, RowLayout.fits(columns, operation));
    }

    /** Whether partitioning a side would leave no column to be fetched at random, as far as can be told without a plan. */
    static boolean mayTravel(JoinSpec spec, JoinSide side, ConditionPlan conditions) {
        List<ColumnData> columns = spec.output.moved(side);
        return columns.isEmpty() || (obstacleToEarly(spec, side, conditions, true) == null && areWorthMoving(columns));
    }

    private static boolean areWorthMoving(List<ColumnData> columns) {
        return columns.stream().noneMatch(column -> column.type() == ColumnType.BINARY)
                && columns.stream().mapToInt(ColumnData::laneWidth).sum() <= MAX_MOVED_BYTES;
    }

    /** What needs the row ids of a side to travel with its keys, if anything does. */
    private static @Nullable String obstacleToEarly(
            JoinSpec spec, JoinSide side, ConditionPlan conditions, boolean emitsAtOnce) {
        if (spec.output.hasRowIds() || spec.restoresIds(side)) {
            return "the join returns row ids";
        }
        if (!conditions.areExact()) {
            return "a residual or a hashed key needs the row ids";
        }
        return KindStage.needsFlags(spec.kind, side, emitsAtOnce)
                ? spec.kind + " needs the " + JoinSpec.name(side) + " row ids"
                : null;
    }

    private SidePlan choose() {
        boolean wanted = asked.contains(Materialization.EARLY);
        String obstacle = plan.needsSorting()
                ? "the rows are sorted by their ids"
                : plan.algorithm() == JoinAlgorithm.INEQUALITY
                        ? "an inequality join needs the row ids"
                        : obstacleToEarly(spec, side, plan.conditions, plan.emitsAtOnce());
        if (obstacle == null && (wanted || travellingPays())) {
            SidePlan early = carried(wanted);
            early = early != null || !(wanted || areWorthMoving(columns)) ? early : partitioned();
            if (early != null) {
                return early;
            }
            obstacle = "the " + JoinSpec.name(side) + " columns cannot all be packed into " + maxBits()
                    + " bits, and there are no partitions in memory with room for them";
        }
        TuningChecks.refuseIf(
                wanted,
                "asks for a " + JoinSpec.name(side) + " column to travel EARLY",
                String.valueOf(obstacle),
                "use LATE");
        return new SidePlan(
                columns,
                ways(isReadInOrder() ? Materialization.IN_PLACE : Materialization.LATE),
                null,
                layoutByRowPays(),
                mayBeMissing);
    }

    private Materialization asked(int column) {
        Materialization way = spec.tuning.materialization(column);
        boolean forAll = !spec.tuning.materializations.containsKey(column);
        if (way == Materialization.EARLY
                && spec.output.columns().get(column).data().codesWithNulls().type() == ColumnType.BINARY) {
            TuningChecks.refuseIf(
                    !forAll,
                    "asks for output column " + column + " to travel EARLY",
                    "it has no fixed width",
                    "use LATE");
            return Materialization.LATE;
        }
        if (way == Materialization.IN_PLACE && !isReadInOrder()) {
            TuningChecks.refuseIf(
                    !forAll || side != plan.buildSide,
                    "asks for output column " + column + " to stay IN_PLACE",
                    "only the probe side of NO_PARTITION_HASH is read in order",
                    "set the algorithm and the buildSide");
            return Materialization.AUTO;
        }
        return way;
    }

    /** Each column goes as it was asked to, or else the usual way. But strings cannot go early. */
    private List<Materialization> ways(Materialization usual) {
        List<Materialization> ways = new ArrayList<>(asked);
        for (int i = 0; i < ways.size(); i++) {
            if (ways.get(i) == Materialization.AUTO) {
                ways.set(
                        i,
                        usual == Materialization.EARLY && columns.get(i).type() == ColumnType.BINARY
                                ? Materialization.LATE
                                : usual);
            }
        }
        return ways;
    }

    private boolean isReadInOrder() {
        return side != plan.buildSide
                && (plan.algorithm() == JoinAlgorithm.NO_PARTITION_HASH
                        || plan.algorithm() == JoinAlgorithm.INEQUALITY);
    }

    /** It saves a cache miss a row, so the rows must come in a random order, from columns that outgrow the cache. */
    private boolean travellingPays() {
        return !isReadInOrder() && missTheCache(columns, operation) && !plan.statistics.bothRoughlyAscend();
    }

    private @Nullable SidePlan carried(boolean wanted) {
        List<Materialization> ways = ways(Materialization.EARLY);
        if (ways.stream().anyMatch(way -> way != Materialization.EARLY)) {
            return null;
        }
        // One large table gains only from values that it can hold itself.
        boolean intoOneTable = side == plan.buildSide && plan.strategy instanceof NoPartitionJoin;
        CarriedColumns carried = side == plan.buildSide || mayBeMissing ? null : CarriedColumns.asItIs(columns);
        carried = carried != null
                ? carried
                : CarriedColumns.of(
                        columns, intoOneTable && !wanted ? PackedFormat.MAX_VALUE_BITS : maxBits(), operation);
        return carried == null ? null : new SidePlan(columns, ways, carried, false, mayBeMissing);
    }

    /** Where a row can be missing, -1 must stay free for that. */
    private int maxBits() {
        return mayBeMissing ? Integer.SIZE - 1 : Integer.SIZE;
    }

    private @Nullable SidePlan partitioned() {
        boolean hasPartitions = switch (plan.strategy) {
            case RadixHashJoin radix -> radix.plan() != null && !radix.plan().spills();
            case SortMergeJoin merge -> merge.algorithm() != JoinAlgorithm.MPSM || side == plan.buildSide;
            case NoPartitionJoin _, InequalityJoin _ -> false;
        };
        SidePlan moved = new SidePlan(columns, ways(Materialization.EARLY), null, false, mayBeMissing);
        long room = (operation.memory.available() - plan.strategy.maxBytes(plan.inputs, operation)) / 4;
        return hasPartitions && moved.partitionsRows() && moved.bytes() <= room && moved.payloadBits() < Integer.SIZE
                ? moved
                : null;
    }

    /** The copy is made in order, and is repaid if each row is then fetched about once, at random. */
    private boolean layoutByRowPays() {
        return !isReadInOrder()
                && !(plan.strategy instanceof AsOfSweep)
                && !spec.restoresIds(side)
                && RowLayout.fits(columns, operation)
                && OutputShape.of(spec.kind) == OutputShape.PAIRS
                && plan.inputs.probe().rows() >= plan.inputs.build().rows()
                && !plan.statistics.bothRoughlyAscend()
                && plan.statistics.matchRate() >= Planner.FEW_MATCHES;
    }

    /** The table and the probe rows take the other half of L2. */
    private static boolean missTheCache(List<ColumnData> columns, Operation operation) {
        return columns.stream()
                        .mapToLong(column -> (long) column.size() * column.width())
                        .sum()
                > operation.caches().level2() / 2;
    }
}

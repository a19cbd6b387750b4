package io.lanework.arrow;

import io.lanework.arrow.internal.array.BatchOverflow;
import io.lanework.arrow.internal.memory.ArrowBuffers;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.operator.AsOfTimes;
import io.lanework.arrow.internal.operator.OperandPair;
import io.lanework.arrow.internal.operator.ViewComparison;
import io.lanework.arrow.internal.table.Projection;
import io.lanework.arrow.internal.table.Relation;
import io.lanework.arrow.internal.table.RowBatcher;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinResult;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinStatistics;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.Residual;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * An immutable description of a join of two tables, or of any other {@link ArrowRows}. Each method that changes it returns a new one.
 *
 * <p>The output has the left table's columns and then the right's, or one table's if the kind returns one side. A right column
 * whose name the left has too gets the suffix {@code _right}. {@link JoinKind#MARK} adds a boolean column {@code mark}. The schema has
 * the metadata of the tables that it returns; where both have a key, the left's value.
 */
public final class ArrowJoin extends ArrowRows {
    private static final Relation MARKS = new Relation(List.of(TableColumn.marks()), 2, Map.of());

    private final Relation left;
    private final Relation right;
    private final List<OperandPair> keys;

    private final List<Option> options;

    private final JoinKind kind;
    private final JoinOrder order;
    private final Workspace workspace;

    /** Adds a residual, the algorithm or the tuning to the core's join. Columns are converted only then, in the call that runs it. */
    private interface Option {
        Join addTo(Join core, ArrowJoin join, Call call);
    }

    private record AsOf(AsOfTimes times) implements Option {
        @Override
        public Join addTo(Join core, ArrowJoin join, Call call) {
            return times.addTo(core, join.left, join.right, call);
        }
    }

    private ArrowJoin(
            Relation left,
            Relation right,
            List<OperandPair> keys,
            List<Option> options,
            JoinKind kind,
            JoinOrder order,
            Workspace workspace) {
        this.left = left;
        this.right = right;
        this.keys = keys;
        this.options = options;
        this.kind = Objects.requireNonNull(kind, "kind");
        this.order = Objects.requireNonNull(order, "order");
        this.workspace = Objects.requireNonNull(workspace, "workspace");
    }

    static ArrowJoin withoutKeys(Relation left, Relation right, Workspace workspace) {
        return new ArrowJoin(left, right, List.of(), List.of(), JoinKind.INNER, JoinOrder.ANY, workspace);
    }

    /**
     * {@return this join, with a further pair of columns that must be equal} Integers of any widths go together, except that an
     * unsigned 64-bit one needs another. Decimals need one scale, and timestamps one unit, with a time zone on both or neither.
     * Strings go with strings, binaries with binaries and UUIDs, and half floats with single ones. All others need the same type.
     *
     * @throws IllegalArgumentException if a name is missing or ambiguous, or the types do not go together
     */
    public ArrowJoin and(String leftKey, String rightKey) {
        OperandPair pair = OperandPair.ofKeys(left.column(leftKey), right.column(rightKey));
        return withKeys(Stream.concat(keys.stream(), Stream.of(pair)).toList(), order);
    }

    /**
     * {@return this join, with a comparison that partners must pass} Types go together as those of {@linkplain #and keys} do, and
     * so do any two integers, and strings with binaries. Columns of one ordered dictionary compare in its order. Inequalities make
     * it a range join, whose time does not follow the number of pairs that fail them.
     *
     * @throws IllegalArgumentException if a name is missing or ambiguous, or the types do not go together
     */
    public ArrowJoin where(String leftColumn, Comparison comparison, String rightColumn) {
        boolean ordered = OperandPair.needsOrder(Objects.requireNonNull(comparison, "comparison"));
        OperandPair pair = OperandPair.ofResidual(left.column(leftColumn), right.column(rightColumn));
        if (ordered) {
            checkOrders(pair::sharedOrder);
        }
        return with((core, join, call) -> {
            List<Column> columns = pair.in(join.left, join.right).columns(ordered, call);
            return core.where(columns.getFirst(), comparison, columns.getLast());
        });
    }

    /**
     * {@return this join, with a further condition that partners must meet} A comparison of the tables' {@linkplain
     * ArrowTable#view views} heeds their Arrow types, as {@link #where(String, Comparison, String)} does.
     */
    public ArrowJoin where(Residual residual) {
        Optional<ViewComparison> views = ViewComparison.of(Objects.requireNonNull(residual, "residual"));
        views.ifPresent(comparison -> checkOrders(comparison::sharedOrder));
        // The residual knows rows by their ids in the tables, which count only those that filters have left.
        return new ArrowJoin(
                        left.renumbered(workspace), right.renumbered(workspace), keys, options, kind, order, workspace)
                .with((core, _, call) -> core.where(
                        views.map(comparison -> comparison.toResidual(call)).orElse(residual)));
    }

    /**
     * {@return this join, in which a left row's only candidate is the right row with equal keys whose time is nearest to its own, of those that
     * pass a comparison} {@link Join#asOf} has the rules. The types go together as in {@link #where(String, Comparison, String)}.
     *
     * @throws IllegalArgumentException as that does, or if the comparison is {@code EQUAL} or {@code NOT_EQUAL}
     * @throws IllegalStateException if this is an as-of join already
     */
    public ArrowJoin asOf(String leftTime, Comparison comparison, String rightTime) {
        if (options.stream().anyMatch(AsOf.class::isInstance)) {
            throw new IllegalStateException("this is an as-of join already; add further comparisons with where");
        }
        OperandPair times = OperandPair.ofResidual(left.column(leftTime), right.column(rightTime));
        checkOrders(times::sharedOrder);
        return with(new AsOf(new AsOfTimes(times, Objects.requireNonNull(comparison, "comparison"), null)));
    }

    /**
     * {@return this as-of join on dates, times, timestamps or durations, in which those of partners are at most {@code distance} apart}
     *
     * @throws IllegalArgumentException if the columns have another type, or the distance is negative or has 2<sup>63</sup> of their units
     * @throws IllegalStateException unless {@link #asOf} has been called
     */
    public ArrowJoin tolerance(Duration distance) {
        return within(distance);
    }

    /** As {@link #tolerance(Duration)}, for columns of integers, floats or decimals. */
    public ArrowJoin tolerance(Number distance) {
        return within(distance);
    }

    private ArrowJoin within(Object distance) {
        Objects.requireNonNull(distance, "distance");
        if (options.stream().noneMatch(AsOf.class::isInstance)) {
            throw new IllegalStateException("only an as-of join has a tolerance; call asOf first");
        }
        try (Call call = Call.begin(workspace)) {
            List<Option> changed = options.stream()
                    .map(option ->
                            option instanceof AsOf(AsOfTimes times) ? new AsOf(times.within(distance, call)) : option)
                    .toList();
            return new ArrowJoin(left, right, keys, changed, kind, order, workspace);
        }
    }

    /** Refuses at once what a run would refuse: two columns whose dictionaries order them differently. */
    private void checkOrders(Consumer<Call> findSharedOrder) {
        try (Call call = Call.begin(workspace)) {
            findSharedOrder.accept(call);
        }
    }

    /** {@return this join, returning the rows of the given kind} The default is {@link JoinKind#INNER}. */
    public ArrowJoin kind(JoinKind kind) {
        return new ArrowJoin(left, right, keys, options, kind, order, workspace);
    }

    /** {@return this join, run by the given algorithm} The default is {@link JoinAlgorithm#AUTO}. */
    public ArrowJoin algorithm(JoinAlgorithm algorithm) {
        Objects.requireNonNull(algorithm, "algorithm");
        return with((core, _, _) -> core.algorithm(algorithm));
    }

    /** {@return this join, with the given tuning in place of any earlier one} */
    public ArrowJoin tuning(JoinTuning tuning) {
        Objects.requireNonNull(tuning, "tuning");
        return with((core, _, _) -> core.tuning(tuning));
    }

    /**
     * {@return this join, returning its rows in the given order} The default is {@link JoinOrder#ANY}.
     *
     * @throws IllegalArgumentException for {@link JoinOrder#KEYS}, if a key has an ordered dictionary that its partner has not, and whose values do not ascend
     */
    public ArrowJoin order(JoinOrder order) {
        return withKeys(keys, order);
    }

    /** {@return this join, with the threads and the scratch memory of {@code workspace}} */
    public ArrowJoin using(Workspace workspace) {
        return new ArrowJoin(left, right, keys, options, kind, order, workspace);
    }

    /** {@return the plan and its reasons, as text whose form may change} */
    public String explain() {
        try (Call call = Call.begin(workspace)) {
            return selecting(Projection.ofOperator(sides(), call), true, call).explain();
        }
    }

    /** {@return the number of rows} */
    public long count() {
        try (Call call = Call.begin(workspace)) {
            return core(call).count();
        }
    }

    /**
     * {@return all rows as one batch, which the caller must close}
     *
     * @throws IllegalArgumentException if the rows or a string column outgrow a batch; {@link #forEachBatch} has no such limit
     */
    public VectorSchemaRoot run(BufferAllocator allocator) {
        Objects.requireNonNull(allocator, "allocator");
        try (Call call = Call.begin(workspace);
                ArrowBuffers memory = new ArrowBuffers(allocator)) {
            Projection output = Projection.ofOperator(sides(), call);
            try (JoinResult rows =
                    output.collect(selecting(output, true, call).using(call.collectingInto(memory))::run)) {
                return output.batch(output.rows(rows.size(), rows.columns(), rowIds(rows)), memory);
            }
        } catch (BatchOverflow e) {
            throw e.advise("use forEachBatch");
        }
    }

    /**
     * Hands the rows to {@code consumer} as they are found: one call at a time, on any of the workspace's threads. Each batch is
     * closed once the consumer returns. Meanwhile each other thread may have a batch ready, if it has at most 16,384 rows.
     *
     * @param batchRows the rows of every batch but the last
     * @return what the join did, and how long it took
     */
    public JoinStatistics forEachBatch(
            BufferAllocator allocator, int batchRows, Consumer<? super VectorSchemaRoot> consumer) {
        try (Call call = Call.begin(workspace)) {
            Projection output = Projection.ofOperator(sides(), call);
            RowBatcher batcher = new RowBatcher(
                    batchRows, order == JoinOrder.ANY ? workspace.threads() : 1, output, allocator, consumer, call);
            // Strings are gathered by row ids once a batch is full, which copies them only once.
            JoinStatistics statistics = selecting(output, false, call)
                    .forEachBatch(rows -> batcher.add(
                            rows.worker(),
                            output.rows(
                                    rows.size(),
                                    rows.columns(),
                                    rowIds(rows::leftRows, rows::rightRows, rows::marks))));
            batcher.finish();
            return statistics;
        } catch (BatchOverflow e) {
            throw e.advise("lower batchRows");
        }
    }

    private Join core(Call call) {
        call.read(left);
        call.read(right);
        Join join = Join.withoutKeys();
        for (OperandPair key : keys) {
            List<Column> columns = key.in(left, right).columns(order == JoinOrder.KEYS, call);
            join = join.and(columns.getFirst(), columns.getLast());
        }
        for (Option option : options) {
            join = option.addTo(join, this, call);
        }
        for (JoinSide side : JoinSide.values()) {
            Column restriction = (side == JoinSide.LEFT ? left : right).restriction();
            join = restriction == null ? join : join.restrict(side, restriction);
        }
        return join.kind(kind).order(order).using(workspace);
    }

    /** The join that returns the rows of {@code output}. Marks come by themselves. */
    private Join selecting(Projection output, boolean withStrings, Call call) {
        List<JoinSide> returned =
                kind == JoinKind.MARK ? List.of(JoinSide.LEFT) : sides(JoinSide.LEFT, JoinSide.RIGHT, JoinSide.RIGHT);
        Join join = core(call);
        for (int side = 0; side < returned.size(); side++) {
            join = join.select(
                    returned.get(side), output.select(side, withStrings).toArray(Column[]::new));
        }
        return IntStream.range(0, returned.size()).anyMatch(output::needsRowIds) ? join.withRowIds() : join;
    }

    @Override
    public ArrowTable toTable() {
        try (Call call = Call.begin(workspace);
                JoinResult rows = core(call).run()) {
            return new ArrowTable(null, new Projection(sides(), call).relation(rowIds(rows)), workspace);
        } catch (BatchOverflow e) {
            throw e.advise("filter the tables first, or use forEachBatch");
        }
    }

    private List<Relation> sides() {
        return sides(
                kind == JoinKind.RIGHT || kind == JoinKind.FULL ? left.nullable() : left,
                kind == JoinKind.LEFT || kind == JoinKind.FULL ? right.nullable() : right,
                MARKS);
    }

    private IntFunction<MemorySegment> rowIds(JoinResult rows) {
        return rowIds(rows::leftRows, rows::rightRows, rows::marks);
    }

    /** Asks only for those that are needed, since the join may have no others. */
    private IntFunction<MemorySegment> rowIds(
            Supplier<MemorySegment> ofLeft, Supplier<MemorySegment> ofRight, Supplier<MemorySegment> marks) {
        return side -> sides(ofLeft, ofRight, marks).get(side).get();
    }

    /** Picks what this kind of join returns. */
    private <T> List<T> sides(T ofLeft, T ofRight, T ofMarks) {
        return switch (kind) {
            case INNER, LEFT, RIGHT, FULL -> List.of(ofLeft, ofRight);
            case LEFT_SEMI, LEFT_ANTI, NULL_AWARE_ANTI -> List.of(ofLeft);
            case RIGHT_SEMI, RIGHT_ANTI -> List.of(ofRight);
            case MARK -> List.of(ofLeft, ofMarks);
        };
    }

    private ArrowJoin with(Option option) {
        return new ArrowJoin(
                left,
                right,
                keys,
                Stream.concat(options.stream(), Stream.of(option)).toList(),
                kind,
                order,
                workspace);
    }

    private ArrowJoin withKeys(List<OperandPair> pairs, JoinOrder rowOrder) {
        if (rowOrder == JoinOrder.KEYS) {
            pairs.forEach(pair -> checkOrders(pair::sharedOrder));
        }
        return new ArrowJoin(left, right, pairs, options, kind, rowOrder, workspace);
    }

    @Override
    public String toString() {
        return kind + " join of " + left.size() + " and " + right.size() + " rows"
                + (keys.isEmpty() ? "" : " on " + keys);
    }
}

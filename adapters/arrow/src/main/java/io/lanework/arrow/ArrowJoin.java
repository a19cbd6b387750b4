package io.lanework.arrow;

import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinKey;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinResult;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinStatistics;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.Residual;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.sort.SortOrder;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * An immutable description of an equi-join of two {@link ArrowTable}s. Each method that changes it returns a new one.
 *
 * <p>The output has the left table's columns and then the right's, or one table's if the kind returns one side. A right column
 * whose name the left has too gets the suffix {@code _right}. {@link JoinKind#MARK} adds a boolean column {@code mark}. The schema has
 * the metadata of the tables that it returns; where both have a key, the left's value.
 */
public final class ArrowJoin {
    private static final Relation MARKS = new Relation(List.of(TableColumn.marks()), 2, Map.of());

    private final Relation left;
    private final Relation right;
    private final JoinKeys keys;
    private final Function<Join, Join> options;
    private final Join join;
    private final JoinKind kind;
    private final Workspace workspace;

    /**
     * The pairs of key columns, and a join on them alone.
     *
     * @param ordered whether the result is to be in their order, for which some types must be converted
     */
    private record JoinKeys(List<OperandPair> pairs, boolean ordered, Join join) {
        static JoinKeys of(List<OperandPair> pairs, boolean ordered) {
            JoinKeys keys = new JoinKeys(pairs.subList(0, 1), ordered, Join.on(key(pairs.getFirst(), ordered)));
            for (OperandPair pair : pairs.subList(1, pairs.size())) {
                keys = keys.and(pair);
            }
            return keys;
        }

        JoinKeys and(OperandPair pair) {
            return new JoinKeys(
                    Stream.concat(pairs.stream(), Stream.of(pair)).toList(), ordered, join.and(key(pair, ordered)));
        }

        private static JoinKey key(OperandPair pair, boolean ordered) {
            List<Column> columns = pair.columns(ordered);
            return JoinKey.of(columns.getFirst(), columns.getLast());
        }
    }

    private ArrowJoin(
            Relation left,
            Relation right,
            JoinKeys keys,
            Function<Join, Join> options,
            JoinKind kind,
            Workspace workspace) {
        this.left = left;
        this.right = right;
        this.keys = keys;
        this.options = options;
        this.kind = kind;
        this.workspace = workspace;
        join = options.apply(keys.join()).kind(kind).using(workspace);
    }

    static ArrowJoin of(Relation left, ArrowTable right, String leftKey, String rightKey, Workspace workspace) {
        Relation other = Objects.requireNonNull(right, "right").relation;
        JoinKeys keys = JoinKeys.of(List.of(OperandPair.ofKeys(left.column(leftKey), other.column(rightKey))), false);
        return new ArrowJoin(left, other, keys, Function.identity(), JoinKind.INNER, workspace);
    }

    /**
     * {@return this join, with a further pair of columns that must be equal} Integers of any widths go together, except that an
     * unsigned 64-bit one needs another. Decimals need one scale, and timestamps one unit, with a time zone on both or neither.
     * Strings go with strings, binaries with binaries and UUIDs, and half floats with single ones. All others need the same type.
     *
     * @throws IllegalArgumentException if a name is missing or ambiguous, or the types do not go together
     */
    public ArrowJoin and(String leftKey, String rightKey) {
        return withKeys(keys.and(OperandPair.ofKeys(left.column(leftKey), right.column(rightKey))));
    }

    /**
     * {@return this join, with a comparison that partners must pass} Types go together as those of {@linkplain #and keys} do, and
     * so do any two integers, and strings with binaries. Columns of one ordered dictionary compare in its order.
     *
     * @throws IllegalArgumentException if a name is missing or ambiguous, or the types do not go together
     */
    public ArrowJoin where(String leftColumn, Comparison comparison, String rightColumn) {
        Objects.requireNonNull(comparison, "comparison");
        List<Column> columns = comparable(
                TypedOperand.of(left.column(leftColumn)), comparison, TypedOperand.of(right.column(rightColumn)));
        return with(core -> core.where(columns.getFirst(), comparison, columns.getLast()));
    }

    /**
     * {@return this join, with a further condition that partners must meet} A comparison of the tables' {@linkplain
     * ArrowTable#column columns} heeds their Arrow types, as {@link #where(String, Comparison, String)} does.
     */
    public ArrowJoin where(Residual residual) {
        Residual byValue = residual.comparison()
                .map(comparison -> comparable(
                        TypedOperand.recognize(residual.columns().getFirst(), left),
                        comparison,
                        TypedOperand.recognize(residual.columns().getLast(), right)))
                .map(columns -> residual.withColumns(columns.getFirst(), columns.getLast()))
                .orElse(residual);
        return with(core -> core.where(byValue));
    }

    private static List<Column> comparable(TypedOperand left, Comparison comparison, TypedOperand right) {
        return OperandPair.ofResidual(left, right)
                .columns(comparison != Comparison.EQUAL && comparison != Comparison.NOT_EQUAL);
    }

    /** {@return this join, returning the rows of the given kind} The default is {@link JoinKind#INNER}. */
    public ArrowJoin kind(JoinKind kind) {
        return new ArrowJoin(left, right, keys, options, kind, workspace);
    }

    /** {@return this join, run by the given algorithm} The default is {@link JoinAlgorithm#AUTO}. */
    public ArrowJoin algorithm(JoinAlgorithm algorithm) {
        return with(core -> core.algorithm(algorithm));
    }

    /** {@return this join, with the given tuning in place of any earlier one} */
    public ArrowJoin tuning(JoinTuning tuning) {
        return with(core -> core.tuning(tuning));
    }

    /**
     * {@return this join, returning its rows in the given order} The default is {@link JoinOrder#ANY}.
     *
     * @throws IllegalArgumentException for {@link JoinOrder#KEYS}, if a key has an ordered dictionary that its partner has not, and whose values do not ascend
     */
    public ArrowJoin order(JoinOrder order) {
        ArrowJoin changed = with(core -> core.order(order));
        boolean byKeys = order == JoinOrder.KEYS;
        return byKeys == keys.ordered() ? changed : changed.withKeys(JoinKeys.of(keys.pairs(), byKeys));
    }

    /** {@return this join, with the threads and the scratch memory of {@code workspace}} */
    public ArrowJoin using(Workspace workspace) {
        return new ArrowJoin(left, right, keys, options, kind, workspace);
    }

    /** {@return a stable sort of this join's rows by an output column: ascending, with nulls last} See {@link #sort(String, SortOrder)}. */
    public ArrowSort sort(String key) {
        return sort(key, SortOrder.ASCENDING);
    }

    /**
     * {@return a stable sort of this join's rows by an output column, on the same workspace} This runs the join, and keeps its row
     * ids on the heap. The output columns are gathered only once, at the end.
     */
    public ArrowSort sort(String key, SortOrder order) {
        return ArrowSort.of(relation(), key, order, workspace);
    }

    /**
     * {@return an inner join of this join's rows, on the left, with a further table, on the same workspace} This runs the first
     * join, as {@link #sort(String, SortOrder)} does.
     *
     * @throws IllegalArgumentException as {@link #and} does
     */
    public ArrowJoin join(ArrowTable table, String leftKey, String rightKey) {
        return of(relation(), table, leftKey, rightKey, workspace);
    }

    /**
     * {@return the groups of this join's rows by some output columns, on the same workspace} This runs the join, as {@link #sort(String,
     * SortOrder)} does.
     */
    public ArrowGroupBy groupBy(String... keys) {
        return ArrowGroupBy.of(relation(), List.of(keys), workspace);
    }

    /** {@return the plan and its reasons, as text whose form may change} */
    public String explain() {
        return selecting(projection()).explain();
    }

    /** {@return the number of rows} */
    public long count() {
        return join.count();
    }

    /**
     * {@return all rows as one batch, which the caller must close}
     *
     * @throws IllegalArgumentException if the rows or a string column outgrow a batch; {@link #forEachBatch} has no such limit
     */
    public VectorSchemaRoot run(BufferAllocator allocator) {
        Objects.requireNonNull(allocator, "allocator");
        Projection output = projection();
        try (JoinResult rows = selecting(output).run()) {
            List<MemorySegment> rowIds =
                    output.needsRowIds() ? rowIds(rows) : sides(MemorySegment.NULL, MemorySegment.NULL, rows.marks());
            return output.batch(
                    new JoinedRows(Selection.checkedRows(rows.size()), rowIds, output.selected(rows::column)),
                    allocator,
                    workspace);
        }
    }

    /**
     * Hands the rows to {@code consumer} as they are found: one call at a time, on any of the workspace's threads. Each batch is
     * closed once the consumer returns.
     *
     * @param batchRows the rows of every batch but the last
     * @return what the join did, and how long it took
     */
    public JoinStatistics forEachBatch(
            BufferAllocator allocator, int batchRows, Consumer<? super VectorSchemaRoot> consumer) {
        Objects.requireNonNull(allocator, "allocator");
        Objects.requireNonNull(consumer, "consumer");
        Projection output = projection();
        try (Operation operation = Operation.begin(Workspace.temporary())) {
            RowBatcher batcher = new RowBatcher(Projection.checkBatchRows(batchRows), operation, rows -> {
                try (VectorSchemaRoot batch = output.batch(rows, allocator, Workspace.temporary())) {
                    consumer.accept(batch);
                }
            });
            JoinStatistics statistics = selecting(output).forEachBatch(rows -> {
                List<MemorySegment> rowIds = output.needsRowIds()
                        ? sides(rows.leftRows(), rows.rightRows(), rows.marks())
                        : sides(MemorySegment.NULL, MemorySegment.NULL, rows.marks());
                batcher.add(new JoinedRows(rows.size(), rowIds, output.selected(rows::column)));
            });
            batcher.flush();
            return statistics;
        }
    }

    private Join selecting(Projection output) {
        return output.selectFrom(
                join,
                kind == JoinKind.MARK ? List.of(JoinSide.LEFT) : sides(JoinSide.LEFT, JoinSide.RIGHT, JoinSide.RIGHT));
    }

    private Relation relation() {
        try (JoinResult rows = join.run()) {
            return projection().relation(rowIds(rows));
        }
    }

    private Projection projection() {
        return new Projection(sides(
                kind == JoinKind.RIGHT || kind == JoinKind.FULL ? left.nullable() : left,
                kind == JoinKind.LEFT || kind == JoinKind.FULL ? right.nullable() : right,
                MARKS));
    }

    private List<MemorySegment> rowIds(JoinResult rows) {
        return sides(rows.leftRows(), rows.rightRows(), rows.marks());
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

    private ArrowJoin with(Function<Join, Join> option) {
        return new ArrowJoin(left, right, keys, options.andThen(option), kind, workspace);
    }

    private ArrowJoin withKeys(JoinKeys changed) {
        return new ArrowJoin(left, right, changed, options, kind, workspace);
    }

    @Override
    public String toString() {
        return join.toString();
    }
}

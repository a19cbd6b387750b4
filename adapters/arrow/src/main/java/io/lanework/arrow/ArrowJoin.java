package io.lanework.arrow;

import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinResult;
import io.lanework.joins.JoinStatistics;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.Residual;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * An immutable description of an equi-join of two {@link ArrowTable}s. Each method that changes it returns a new one.
 *
 * <p>The output has the left table's columns and then the right's, or one table's if the kind returns one side. A right column
 * whose name the left has too gets the suffix {@code _right}. {@link JoinKind#MARK} adds a boolean column {@code mark}.
 */
public final class ArrowJoin {
    private static final Set<JoinKind> ONLY_RIGHT = Set.of(JoinKind.RIGHT_SEMI, JoinKind.RIGHT_ANTI);
    private static final Set<JoinKind> BOTH_SIDES =
            Set.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.RIGHT, JoinKind.FULL);

    private final ArrowTable left;
    private final ArrowTable right;
    private final Join join;
    private final JoinKind kind;
    private final Workspace workspace;

    ArrowJoin(ArrowTable left, ArrowTable right, KeyPair keys) {
        this(left, right, Join.on(keys.key()), JoinKind.INNER, Workspace.temporary());
    }

    private ArrowJoin(ArrowTable left, ArrowTable right, Join join, JoinKind kind, Workspace workspace) {
        this.left = left;
        this.right = right;
        this.join = join;
        this.kind = kind;
        this.workspace = workspace;
    }

    /**
     * {@return this join, with a further pair of columns that must be equal} Integers of any widths go together, except that an
     * unsigned 64-bit one needs another. Decimals need one scale, and timestamps one unit, with a time zone on both or neither.
     * Strings go with strings, and binaries with binaries. Dates and floats need the same type.
     *
     * @throws IllegalArgumentException if a name is missing or ambiguous, or the types do not go together
     */
    public ArrowJoin and(String leftKey, String rightKey) {
        return with(join.and(new KeyPair(left.source(leftKey), right.source(rightKey)).key()));
    }

    /** {@return this join, with a further condition that partners must meet} See {@link ArrowTable#column}. */
    public ArrowJoin where(Residual residual) {
        return with(join.where(residual));
    }

    /** {@return this join, returning the rows of the given kind} The default is {@link JoinKind#INNER}. */
    public ArrowJoin kind(JoinKind kind) {
        return new ArrowJoin(left, right, join.kind(kind), kind, workspace);
    }

    /** {@return this join, run by the given algorithm} The default is {@link JoinAlgorithm#AUTO}. */
    public ArrowJoin algorithm(JoinAlgorithm algorithm) {
        return with(join.algorithm(algorithm));
    }

    /** {@return this join, with the given tuning in place of any earlier one} */
    public ArrowJoin tuning(JoinTuning tuning) {
        return with(join.tuning(tuning));
    }

    /** {@return this join, returning its rows in the given order} The default is {@link JoinOrder#ANY}. */
    public ArrowJoin order(JoinOrder order) {
        return with(join.order(order));
    }

    /** {@return this join, with the threads and the scratch memory of {@code workspace}} */
    public ArrowJoin using(Workspace workspace) {
        return new ArrowJoin(left, right, join.using(workspace), kind, workspace);
    }

    /** {@return the plan and its reasons, as text whose form may change} */
    public String explain() {
        return join.explain();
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
        try (JoinResult rows = join.run()) {
            return batch(
                    rows.size(),
                    rows.leftRows(),
                    kind == JoinKind.MARK ? rows.marks() : rows.rightRows(),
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
        RowIdBatcher batcher = new RowIdBatcher(Output.checkBatchRows(batchRows), (leftRows, others) -> {
            try (VectorSchemaRoot batch =
                    batch(leftRows.byteSize() / Integer.BYTES, leftRows, others, allocator, Workspace.temporary())) {
                consumer.accept(batch);
            }
        });
        JoinStatistics statistics = join.forEachBatch(rows ->
                batcher.add(rows.size(), rows.leftRows(), kind == JoinKind.MARK ? rows.marks() : rows.rightRows()));
        batcher.flush();
        return statistics;
    }

    private VectorSchemaRoot batch(
            long rows,
            MemorySegment leftRows,
            MemorySegment rightRowsOrMarks,
            BufferAllocator allocator,
            Workspace scratch) {
        try (Output output = new Output(rows, allocator, scratch)) {
            if (!ONLY_RIGHT.contains(kind)) {
                output.take(left.sources, leftRows, kind == JoinKind.RIGHT || kind == JoinKind.FULL);
            }
            if (ONLY_RIGHT.contains(kind) || BOTH_SIDES.contains(kind)) {
                output.take(right.sources, rightRowsOrMarks, kind == JoinKind.LEFT || kind == JoinKind.FULL);
            } else if (kind == JoinKind.MARK) {
                output.marks(rightRowsOrMarks);
            }
            return output.handOver();
        }
    }

    private ArrowJoin with(Join changed) {
        return new ArrowJoin(left, right, changed, kind, workspace);
    }

    @Override
    public String toString() {
        return join.toString();
    }
}

package io.lanework.joins;

import io.lanework.joins.internal.driver.JoinDriver;
import io.lanework.joins.internal.driver.RowCounting;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.plan.MemoryBound;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.kernels.Column;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.WorkspaceState;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An immutable description of a join, which returns {@linkplain #select columns} or row ids. Each method that changes it returns a new one, and
 * any thread may run one any number of times. A join never changes its input.
 *
 * {@snippet :
 * Join join = Join.on(itemOrderKeys, orderKeys).kind(JoinKind.LEFT);
 * try (JoinResult result = join.run()) {
 *     use(result.leftRows(), result.rightRows());
 * }
 * }
 *
 * <p>All columns of one side must have the same number of rows. Row ids count from the start of those columns.
 */
public final class Join {
    final JoinSpec spec;
    private final Workspace workspace;

    private Join(JoinSpec spec, Workspace workspace) {
        this.spec = spec;
        this.workspace = workspace;
    }

    /**
     * {@return an inner join on the calling thread, in which nulls match nothing}
     *
     * @throws IllegalArgumentException unless both columns have the same type, or both are integers of up to 8 bytes
     */
    public static Join on(Column left, Column right) {
        return on(JoinKey.of(left, right));
    }

    /** {@return an inner join on the calling thread, on a key with options of its own} */
    public static Join on(JoinKey key) {
        return new Join(JoinSpec.on(key.key), Workspace.temporary());
    }

    /**
     * {@return an inner join on the calling thread, in which only {@link #where} and {@link #asOf} decide who are partners} It needs at least
     * one comparison of two columns before it runs.
     */
    public static Join withoutKeys() {
        return new Join(new JoinSpec(), Workspace.temporary());
    }

    /** {@return this join, with a further pair of columns that must be equal} */
    public Join and(Column left, Column right) {
        return and(JoinKey.of(left, right));
    }

    /** {@return this join, with a further key that has options of its own} */
    public Join and(JoinKey key) {
        return with(spec.and(key.key));
    }

    /**
     * {@return this join, with a comparison that partners must pass} See {@link Residual#compare}. Where many rows share their keys, or there are
     * no keys, up to two inequalities are settled by sorting and not pair by pair.
     */
    public Join where(Column left, Comparison comparison, Column right) {
        return where(Residual.compare(left, comparison, right));
    }

    /** {@return this join, with a further condition that partners must meet} */
    public Join where(Residual residual) {
        return with(spec.and((Condition) residual));
    }

    /**
     * {@return this join, in which a left row's only candidate is the right row with equal keys whose time is nearest to its own, of those that
     * pass a comparison} {@code GREATER_OR_EQUAL} and {@code GREATER} look back, and of equal times take the last row. {@code LESS_OR_EQUAL} and
     * {@code LESS} look ahead, and take the first. Times compare as in {@link Residual#compare}, and a null matches nothing.
     *
     * <p>Residuals test that one candidate: if it fails, the left row has no partner. Restrictions come before the choice. The rows may be in
     * any order, but if the times of both sides ascend, the join is one merge and needs memory only for its keys. The null-aware kinds are
     * refused when the join is planned.
     *
     * @throws IllegalArgumentException if the comparison is {@code EQUAL} or {@code NOT_EQUAL}, or the columns cannot be compared
     * @throws IllegalStateException if this is an as-of join already
     */
    public Join asOf(Column leftTimes, Comparison comparison, Column rightTimes) {
        return with(spec.and(Condition.AsOf.of(leftTimes, comparison, rightTimes)));
    }

    /**
     * {@return this as-of join, in which the times of partners are at most {@code distance} apart} For integers, that is exact.
     *
     * @throws IllegalArgumentException if the distance is negative, or the times are not numbers
     * @throws IllegalStateException unless {@link #asOf} has been called
     */
    public Join tolerance(long distance) {
        return with(spec.withTolerance(distance));
    }

    /**
     * As {@link #tolerance(long)}, for times that are floats or doubles. They are subtracted as doubles. Equal times are always near enough,
     * even infinities and NaNs.
     */
    public Join tolerance(double distance) {
        return with(spec.withTolerance(distance));
    }

    /**
     * {@return this join, returning further columns of one side} Output columns count from 0 across all calls, and may have any type.
     * Where an outer join finds no partner, those of the missing side are null. A join that selects columns returns row ids only
     * {@linkplain #withRowIds on request}. Columns of a side that the kind does not return are refused when the join is planned.
     *
     * @throws IllegalArgumentException unless each column has the rows of its side
     */
    public Join select(JoinSide side, Column... columns) {
        return with(spec.select(Objects.requireNonNull(side, "side"), List.of(columns)));
    }

    /** {@return this join, returning row ids beside any {@linkplain #select selected} columns} That rules out {@link Materialization#EARLY}. */
    public Join withRowIds() {
        return with(spec.with(copy -> copy.output = new OutputSpec(spec.output.columns(), true)));
    }

    /**
     * {@return this join, in which a row of one side takes part only if its bit is set} The others are as if they were not there: they
     * are no one's partner, are not returned as unmatched, and their nulls do not count. Row ids stay those of the columns. After
     * several calls for one side, a row needs its bit in all.
     *
     * @param bitmap row {@code r} is bit {@code bitOffset + r}, low bit first
     * @throws IllegalArgumentException unless the bitmap has a bit for each row of that side
     */
    public Join restrict(JoinSide side, MemorySegment bitmap, long bitOffset) {
        if (spec.firstColumn(Objects.requireNonNull(side, "side")) == null) {
            throw new IllegalStateException(
                    "the join has no columns yet, so its rows are not known; call where or asOf first");
        }
        return restrict(side, Column.ofBooleans(bitmap, bitOffset, spec.rows(side)));
    }

    /**
     * {@return this join, in which a row of one side takes part only if {@code condition} is true for it} The others are as in
     * {@link #restrict(JoinSide, MemorySegment, long)}.
     *
     * @throws IllegalArgumentException unless {@code condition} is a boolean column with the rows of that side, as from {@code Predicates}
     */
    public Join restrict(JoinSide side, Column condition) {
        return with(spec.restrict(Objects.requireNonNull(side, "side"), condition));
    }

    /** {@return this join, returning the rows of the given kind} The default is {@link JoinKind#INNER}. */
    public Join kind(JoinKind kind) {
        return with(spec.with(copy -> copy.kind = Objects.requireNonNull(kind, "kind")));
    }

    /** {@return this join, run by the given algorithm} The default is {@link JoinAlgorithm#AUTO}. */
    public Join algorithm(JoinAlgorithm algorithm) {
        return with(spec.with(copy -> copy.algorithm = Objects.requireNonNull(algorithm, "algorithm")));
    }

    /** {@return this join, with the given tuning in place of any earlier one} */
    public Join tuning(JoinTuning tuning) {
        return with(spec.with(copy -> copy.tuning = tuning.tuning));
    }

    /** {@return this join, returning its rows in the given order} The default is {@link JoinOrder#ANY}. */
    public Join order(JoinOrder order) {
        return with(spec.with(copy -> copy.order = Objects.requireNonNull(order, "order")));
    }

    /**
     * {@return this join, told that the keys of one side already ascend, so that a merge join need not sort them} Nulls may
     * lie anywhere. The claim is checked: a wrong one costs time, but no rows. Keys that are matched by their hash, such as
     * strings, gain nothing.
     */
    public Join sorted(JoinSide side) {
        return with(spec.withSorted(Objects.requireNonNull(side, "side")));
    }

    /**
     * {@return this join, told that both sides are already partitioned alike, so that a radix join need not do that} Partition
     * {@code i} of a side has the rows from {@code offsets[i]} up to {@code offsets[i + 1]}, as a {@code Partitioner} gives
     * them. <b>The claim is not checked</b>: partners that lie in different partitions may be missed.
     *
     * @throws IllegalArgumentException unless both arrays are equally long, and each rises from 0 to the rows of its side
     */
    public Join partitioned(int[] leftOffsets, int[] rightOffsets) {
        return with(spec.withPartitions(leftOffsets, rightOffsets));
    }

    /** {@return this join, with the threads and the scratch memory of {@code workspace}} */
    public Join using(Workspace workspace) {
        return new Join(spec, Objects.requireNonNull(workspace, "workspace"));
    }

    /** {@return the plan and its reasons, as text whose form may change} This reads the keys, but joins nothing. */
    public String explain() {
        return call(operation -> spec + "\n" + JoinDriver.of(spec, operation).explain());
    }

    /**
     * {@return an upper bound on the scratch memory of {@link #forEachBatch}, in bytes} It allows for the worst duplicates and
     * skew, and is at most the workspace's limit. Rows that {@link #run} collects, or that an {@linkplain #order order} has to
     * sort, come on top, and so does up to 2 MiB, or one long string, for each worker and column of selected strings. This reads the keys, but joins nothing.
     */
    public long memoryBound() {
        return call(operation -> MemoryBound.of(JoinDriver.of(spec, operation).plan, operation));
    }

    /** {@return the number of rows} Its time does not grow with that number, unless there are residuals other than one or two inequalities. */
    public long count() {
        return RowCounting.count(spec, workspace());
    }

    /**
     * Runs the join and collects its rows. They pass through scratch memory on the way to the result's own.
     *
     * @return a result that the caller must close
     * @throws MemoryLimitException if the rows do not fit under the workspace's limit, or in a third of the machine's
     *     memory; {@link #forEachBatch} needs no room for them
     */
    public JoinResult run() {
        return call(operation -> {
            JoinDriver driver = JoinDriver.of(spec, operation);
            return new JoinResult(
                    driver.collect(), OutputShape.of(spec.kind), spec.output, new JoinStatistics(driver.metrics));
        });
    }

    /**
     * Runs the join and hands its rows to {@code consumer} as they are found. Unless an {@linkplain #order order} is set,
     * several workers may call it at once. An exception from it stops all workers and reaches the caller.
     *
     * @return what the join did, and how long it took
     */
    public JoinStatistics forEachBatch(Consumer<? super JoinBatch> consumer) {
        Objects.requireNonNull(consumer, "consumer");
        return call(operation -> {
            JoinDriver driver = JoinDriver.of(spec, operation);
            driver.deliver(consumer);
            return new JoinStatistics(driver.metrics);
        });
    }

    private <T> T call(Function<Operation, T> work) {
        try (Operation operation = Operation.begin(workspace())) {
            return work.apply(operation);
        }
    }

    /** The workspace to run on. Hiding its spill directory is what keeps every stage from using it. */
    Workspace workspace() {
        return spec.tuning.spill == JoinTuning.Switch.OFF ? ((WorkspaceState) workspace).withoutSpilling() : workspace;
    }

    private Join with(JoinSpec changed) {
        return new Join(changed, workspace);
    }

    @Override
    public String toString() {
        return spec.toString();
    }
}

package io.lanework.joins;

import io.lanework.hash.BloomFilter;
import io.lanework.joins.internal.driver.BuildSide;
import io.lanework.joins.internal.driver.NullPass;
import io.lanework.joins.internal.driver.ProbeSide;
import io.lanework.joins.internal.driver.RuntimeFilters;
import io.lanework.joins.internal.driver.SideColumns;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.plan.Selectivities;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.Arguments;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.kernels.internal.work.WorkspaceState;
import java.lang.foreign.SegmentAllocator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/**
 * The build side of a streamed join: built once from any number of batches, then probed by any number of threads.
 *
 * {@snippet :
 * Join join = Join.on(Column.empty(ColumnType.LONG), Column.empty(ColumnType.LONG)).kind(JoinKind.LEFT);
 * try (JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT)) {
 *     batches.forEach(builder::add);
 *     try (JoinTable table = builder.build(); JoinProbe probe = table.newProbe()) {
 *         probe.start(keys);
 *     }
 * }
 * }
 *
 * <p>It holds a copy of its columns in the memory of the join's workspace, and does not spill. It must be closed; from then
 * on, its methods that read that memory throw {@link IllegalStateException}.
 */
public final class JoinTable implements AutoCloseable {
    final BuildSide build;
    final SideColumns columns;
    final Workspace workspace;

    private final JoinSpec shape;
    private final HashIndex index;
    private final Operation operation;
    private final Builder owner;
    private final Set<JoinProbe> probes = new HashSet<>();
    private boolean closed;

    /** @param operation for all memory but that of the columns and the hash tables; the table takes it over */
    private JoinTable(Builder owner, Operation operation) {
        this.owner = owner;
        this.operation = operation;
        shape = owner.shape;
        columns = owner.store;
        workspace = owner.workspace;
        JoinSpec spec = columns.joinWith(new SideColumns(shape, owner.side.other(), operation), shape);
        build = new BuildSide(spec, owner.side, true, false, operation);
        if (NullPass.appliesTo(shape.kind())) {
            build.nullPatterns(); // now, since probes do not allocate from this operation
        }
        ProbeSide noRows = new ProbeSide(spec, build, false, Selectivities::assumed, operation);
        index = build.table(noRows.firstPass(ConditionPlan.ofTypes(spec)), workspace);
    }

    /**
     * {@return a builder for one side of a join, which the caller must close} The join gives the kind, the conditions, the
     * workspace and the table scheme. Of its columns only the types count, and the rest of its tuning is ignored.
     *
     * @throws IllegalArgumentException if the join asks for an order, or for an algorithm that needs all of both sides
     */
    public static Builder builder(Join join, JoinSide buildSide) {
        JoinAlgorithm algorithm = join.spec.algorithm();
        if (join.spec.order() != JoinOrder.ANY
                || (algorithm != JoinAlgorithm.AUTO && algorithm != JoinAlgorithm.NO_PARTITION_HASH)) {
            throw new IllegalArgumentException("the join has algorithm " + algorithm + " and order " + join.spec.order()
                    + ", but a streamed join is NO_PARTITION_HASH in any order; leave both at their defaults");
        }
        return new Builder(join, Objects.requireNonNull(buildSide, "buildSide"));
    }

    /**
     * {@return a new probe, which closes with this table at the latest}
     *
     * @param predicates none; or one in the place of each of the join's own {@link Residual.Predicate}s, as they were named,
     *     which can then read the batch that this probe is working on
     */
    public synchronized JoinProbe newProbe(Residual.Predicate... predicates) {
        checkOpen();
        JoinProbe probe =
                new JoinProbe(this, predicates.length == 0 ? shape : shape.withPredicates(List.of(predicates)));
        probes.add(probe);
        return probe;
    }

    synchronized void forget(JoinProbe probe) {
        probes.remove(probe);
    }

    /** {@return the number of build rows, those with nulls included} */
    public int size() {
        return columns.rows();
    }

    /** {@return the native memory that this table holds, without its probes'} */
    public long byteSize() {
        return owner.operation.memory.meter().bytes() + build.bytes();
    }

    /**
     * {@return true only if no probe row can have two partners} Rows that a null keeps from matching do not count. Keys that
     * are matched by a 64-bit hash, such as strings, may be unique and yet give false.
     */
    public boolean hasUniqueKeys() {
        return index.distinctKeys() == index.rows();
    }

    /** {@return whether any key of any build row is null} */
    public boolean hasNullKey() {
        return shape.keys().stream().map(shape.conditionsOnColumns()::indexOf).anyMatch(columns::hasNulls);
    }

    /**
     * {@return a column with the least and then the greatest value of a key, or with no rows if all are null} A probe value
     * outside them has no partner, if floats are compared as in SQL: the zeros are equal, and NaN is the greatest.
     *
     * @param key counts the keys from 0, as they were named
     */
    public synchronized Column bounds(int key, SegmentAllocator allocator) {
        checkOpen();
        return RuntimeFilters.bounds(keyColumn(key), allocator, workspace);
    }

    /**
     * {@return a new filter that passes every value of a key's probe column that can have a partner} Nulls are not in it.
     *
     * @param key counts the keys from 0, as they were named
     * @throws IllegalArgumentException for floats, since equal ones may differ in their bits
     */
    public synchronized BloomFilter bloomFilter(int key, double falsePositiveRate, SegmentAllocator allocator) {
        checkOpen();
        ColumnData values = keyColumn(key);
        if (values.type() == ColumnType.FLOAT || values.type() == ColumnType.DOUBLE) {
            throw new IllegalArgumentException("key " + key + " has type " + values.type()
                    + ", whose equal values may hash apart; use its bounds");
        }
        BloomFilter filter = BloomFilter.create(Math.max(1, index.distinctKeys()), falsePositiveRate, allocator);
        RuntimeFilters.insert(
                values, shape.keys().get(key).columns().on(build.side().other()).type(), filter);
        return filter;
    }

    private ColumnData keyColumn(int key) {
        KeyCondition condition = shape.keys()
                .get((int) Arguments.inRange("key", key, 0, shape.keys().size() - 1));
        return columns.view(shape.conditionsOnColumns().indexOf(condition), false);
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the join table is closed; keep it open while using it");
        }
    }

    /** Closes all probes, each once its present call has returned, and frees the memory. Closing again does nothing. */
    @Override
    public void close() {
        List<JoinProbe> open;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            open = List.copyOf(probes);
        }
        open.forEach(JoinProbe::close);
        build.close();
        operation.close();
        owner.free();
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "JoinTable[%s, %s side, %,d rows, %,d bytes]",
                shape.kind(),
                JoinSpec.name(build.side()),
                size(),
                byteSize());
    }

    /** Collects the batches of a table. Any thread may add one; they take turns. A call that fails changes nothing. */
    public static final class Builder implements AutoCloseable {
        private final JoinSpec shape;
        private final JoinSide side;
        private final Workspace workspace;
        private final boolean ownsWorkspace;
        private final Operation operation;
        private final SideColumns store;
        private boolean over;

        private Builder(Join join, JoinSide side) {
            this.side = side;
            shape = join.spec.withoutRows();
            WorkspaceState given = (WorkspaceState) join.workspace();
            ownsWorkspace = given.isTemporary();
            workspace = given.pooled();
            operation = Operation.begin(workspace);
            store = new SideColumns(shape, side, operation);
        }

        /**
         * Copies a batch, so that its memory is free at once.
         *
         * @param columns the build side of each key and comparison, as they were named
         * @return the row id of the batch's first row
         * @throws IllegalArgumentException if the table would reach 2<sup>31</sup> rows
         */
        public synchronized int add(Column... columns) {
            resume();
            int first = store.rows();
            store.add(columns);
            return first;
        }

        /** {@return the table of all batches, built by the workspace's threads} It takes over this builder's memory. */
        public synchronized JoinTable build() {
            resume();
            Operation index = operation.nested();
            try {
                JoinTable table = new JoinTable(this, index);
                over = true;
                return table;
            } catch (RuntimeException | Error e) {
                index.close();
                throw e;
            }
        }

        private void resume() {
            if (over) {
                throw new IllegalStateException("the builder is closed, or has built its table; start another");
            }
            operation.resume();
        }

        /** Frees the batches, unless a table has taken them over. */
        @Override
        public synchronized void close() {
            if (!over) {
                over = true;
                free();
            }
        }

        private void free() {
            operation.close();
            if (ownsWorkspace) {
                ((WorkspaceState) workspace).closePool();
            }
        }
    }
}

package io.lanework.joins;

import io.lanework.hash.BloomFilter;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.joins.internal.spec.SpecChecks;
import io.lanework.joins.internal.table.BuildBatches;
import io.lanework.joins.internal.table.BuiltTable;
import io.lanework.joins.internal.table.RuntimeFilters;
import io.lanework.joins.internal.table.SpilledTable;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.CallGuard;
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
 * <p>It holds a copy of its columns in the memory of the join's workspace, unless it {@linkplain Builder#allowSpilling spills}. It must be closed; from then
 * on, its methods that read that memory throw {@link IllegalStateException}.
 */
public final class JoinTable implements AutoCloseable {
    private final BuiltTable stored;
    private final List<BatchData> rows;
    private final JoinSpec shape;
    private final Builder owner;
    private final Set<JoinProbe> probes = new HashSet<>();

    /** Each open probe counts as a call. */
    private final CallGuard guard;

    private JoinTable(BuiltTable stored, Builder owner) {
        rows = stored.rows();
        this.stored = stored;
        this.owner = owner;
        shape = owner.shape;
        guard = new CallGuard("the join table", "", () -> {
            stored.close();
            owner.batches.close();
        });
    }

    /**
     * {@return a builder for one side of a join, which the caller must close} The join gives the kind, the conditions, the selected columns, the
     * workspace and the table scheme. Of its columns only the types count, and the rest of its tuning but {@code spill} is ignored.
     *
     * @throws IllegalArgumentException if the join is restricted, asks for an order, or asks for an algorithm that needs all of both sides
     */
    public static Builder builder(Join join, JoinSide buildSide) {
        JoinAlgorithm algorithm = join.spec.algorithm;
        if (join.spec.order != JoinOrder.ANY
                || (algorithm != JoinAlgorithm.AUTO && algorithm != JoinAlgorithm.NO_PARTITION_HASH)) {
            throw new IllegalArgumentException("the join has algorithm " + algorithm + " and order " + join.spec.order
                    + ", but a streamed join is NO_PARTITION_HASH in any order; leave both at their defaults");
        }
        if (!join.spec.restrictions.isEmpty()) {
            throw new IllegalArgumentException(
                    "the join is restricted by a bitmap, but a table has no rows yet; filter each batch instead");
        }
        if (join.spec.asOf() != null && buildSide == JoinSide.LEFT) {
            throw new IllegalArgumentException(
                    "buildSide is LEFT, but an as-of join needs all right rows to find the nearest; build RIGHT");
        }
        SpecChecks.checkWhole(join.spec);
        return new Builder(join, Objects.requireNonNull(buildSide, "buildSide"));
    }

    /**
     * {@return a new probe, which closes with this table at the latest}
     *
     * @param predicates none; or one in the place of each of the join's own {@link Residual.Predicate}s, as they were named,
     *     which can then read the batch that this probe is working on
     */
    public synchronized JoinProbe newProbe(Residual.Predicate... predicates) {
        try (var _ = guard.shared()) {
            JoinSpec spec = predicates.length == 0 ? shape : shape.withPredicates(List.of(predicates));
            JoinProbe probe = new JoinProbe(this, spec, stored.newProbe(spec));
            guard.retain();
            probes.add(probe);
            return probe;
        }
    }

    void forget(JoinProbe probe) {
        synchronized (this) {
            probes.remove(probe);
        }
        guard.release();
    }

    /** {@return the number of build rows, those with nulls included} */
    public int size() {
        return rows.stream().mapToInt(BatchData::size).sum();
    }

    /** {@return the native memory that this table holds, without its probes'} */
    public long byteSize() {
        return owner.batches.meter().bytes() + stored.bytes();
    }

    /** {@return whether the table has {@linkplain Builder#allowSpilling spilled}, so that all rows wait for {@link JoinProbe#startUnmatched}} */
    public boolean isSpilled() {
        return stored instanceof SpilledTable;
    }

    /** {@return the bytes written to the spill directory so far} */
    public long spilledBytes() {
        return owner.batches.meter().spilledBytes();
    }

    /**
     * {@return true only if no probe row can have two partners} Rows that a null keeps from matching do not count. Keys that
     * are matched by a 64-bit hash, such as strings, may be unique and yet give false.
     */
    public boolean hasUniqueKeys() {
        return stored.hasUniqueKeys();
    }

    /** {@return whether any key of any build row is null} */
    public boolean hasNullKey() {
        return shape.hasNullKey(rows);
    }

    /**
     * {@return a column with the least and then the greatest value of a key, or with no rows if all are null} A probe value
     * outside them has no partner, if floats are compared as in SQL: the zeros are equal, and NaN is the greatest.
     *
     * @param key counts the keys from 0, as they were named
     */
    public Column bounds(int key, SegmentAllocator allocator) {
        try (var _ = guard.shared()) {
            return RuntimeFilters.bounds(keyPieces(key), allocator, owner.workspace);
        }
    }

    /**
     * {@return a new filter that passes every value of a key's probe column that can have a partner} Nulls are not in it.
     *
     * @param key counts the keys from 0, as they were named
     * @throws IllegalArgumentException for floats, since equal ones may differ in their bits
     */
    public BloomFilter bloomFilter(int key, double falsePositiveRate, SegmentAllocator allocator) {
        try (var _ = guard.shared()) {
            List<ColumnData> pieces = keyPieces(key);
            ColumnData values = pieces.getFirst();
            if (values.type() == ColumnType.FLOAT || values.type() == ColumnType.DOUBLE) {
                throw new IllegalArgumentException("key " + key + " has type " + values.type()
                        + ", whose equal values may hash apart; use its bounds");
            }
            BloomFilter filter = BloomFilter.create(Math.max(1, stored.distinctKeys()), falsePositiveRate, allocator);
            ColumnType probeType =
                    shape.keys().get(key).columns().on(owner.side.other()).type();
            pieces.forEach(piece -> RuntimeFilters.insert(piece, probeType, filter));
            return filter;
        }
    }

    private List<ColumnData> keyPieces(int key) {
        KeyCondition condition = shape.keys()
                .get((int) Arguments.inRange("key", key, 0, shape.keys().size() - 1));
        int place = shape.placeOf(condition);
        return rows.stream().map(piece -> piece.data().get(place)).toList();
    }

    /** Closes all {@linkplain JoinProbe#close probes}, and frees the memory once their calls have ended. Closing again does nothing. */
    @Override
    public void close() {
        List<JoinProbe> open;
        synchronized (this) {
            guard.close();
            open = List.copyOf(probes);
        }
        open.forEach(JoinProbe::close);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "JoinTable[%s, %s side, %,d rows, %,d bytes]",
                shape.kind,
                JoinSpec.name(owner.side),
                size(),
                byteSize());
    }

    /** Collects the batches of a table. Any thread may add one; they take turns. A call that fails changes nothing. */
    public static final class Builder implements AutoCloseable {
        private final JoinSpec shape;
        private final JoinSide side;
        private final Workspace workspace;

        private final BuildBatches batches;
        private final CallGuard guard;
        private volatile boolean hasBuilt;

        private Builder(Join join, JoinSide side) {
            this.side = side;
            shape = join.spec.withoutRows();
            workspace = join.workspace();
            batches = new BuildBatches(shape, side, workspace);
            guard = new CallGuard("the builder", "do not call it from its own callbacks", () -> {
                if (!hasBuilt) {
                    batches.close();
                }
            });
        }

        /**
         * Lets the table go to the workspace's spill directory if it does not fit under the memory limit, if the tuning has
         * {@code spill(ON)}, or if the workspace {@linkplain Workspace#spill asks} before it is built. A probe of a spilled table writes each batch to a file, and returns no rows for it. <b>All rows then
         * follow {@link JoinProbe#startUnmatched}, so call that for every kind.</b> Each side must stay below 2<sup>31</sup> rows, and
         * after a failure to write, the table can only be closed.
         *
         * @return this builder
         * @throws IllegalStateException if there is no spill directory; or if the join returns row ids or has a {@link
         *     Residual.Predicate}, since both count rows within batches that are gone by then
         */
        public synchronized Builder allowSpilling() {
            try (var _ = begin()) {
                batches.allowSpilling();
            }
            return this;
        }

        /**
         * {@linkplain #allowSpilling Allows spilling}, and moves the rows so far and all later ones to files. It is for a host that wants its memory
         * back before the limit is reached. Calling it again does nothing.
         *
         * @throws IllegalStateException as {@link #allowSpilling} does
         */
        public synchronized void spill() {
            try (var _ = begin()) {
                batches.spillNow();
            }
        }

        /**
         * Tells about how many rows will come, which saves copying them as the table grows. It takes more or fewer all the same.
         *
         * @return this builder
         */
        public synchronized Builder expectedRows(int rows) {
            try (var _ = begin()) {
                batches.expect((int) Arguments.inRange("rows", rows, 0, Integer.MAX_VALUE));
            }
            return this;
        }

        /**
         * Copies a batch, so that its memory is free at once.
         *
         * @param batch the build side of each key and comparison, as they were named; and then its selected columns
         * @return the row id of the batch's first row
         * @throws IllegalArgumentException if the table would reach 2<sup>31</sup> rows
         */
        public synchronized int add(Batch batch) {
            try (var _ = begin()) {
                return batches.add(BatchData.of(batch));
            }
        }

        /** As {@link #add(Batch)}, for a batch of these columns. */
        public int add(Column... columns) {
            return add(Batch.of(columns));
        }

        /** {@return the table of all batches, built by the workspace's threads} It takes over this builder's memory. */
        public synchronized JoinTable build() {
            checkNotBuilt();
            return guard.make(
                    () -> {
                        JoinTable table = new JoinTable(batches.build(), this);
                        hasBuilt = true;
                        return table;
                    },
                    JoinTable::close);
        }

        private CallGuard.Call begin() {
            checkNotBuilt();
            return guard.exclusive();
        }

        private void checkNotBuilt() {
            if (hasBuilt) {
                throw new IllegalStateException("the builder has built its table; start another");
            }
        }

        /** Frees the batches, unless a table has taken them over. */
        @Override
        public void close() {
            guard.close();
        }
    }
}

package io.lanework.bench.cliffs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.hash.HashTable;
import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinProbe;
import io.lanework.joins.JoinResult;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTable;
import io.lanework.joins.JoinTuning;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import io.lanework.radix.Partitioner;
import io.lanework.radix.RadixSorts;
import io.lanework.sort.Entries;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.SortResult;
import io.lanework.sort.Sorts;
import io.lanework.sort.TableSort;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** The operations of the grid. All but the joins take the left side alone. */
enum Work {
    SORT,
    RADIX_SORT,
    ARGSORT,
    ARGSORT_STRINGS,
    TABLE_SORT,
    TOP_10,
    TOP_10_STRINGS,
    TOP_EIGHTH,
    TAKE,
    PARTITION,
    GROUP_BY,
    GROUP_BY_STRINGS,
    GROUP_IDS,
    GROUP_IDS_STRINGS,
    JOIN,
    JOIN_STRINGS,
    /** It collects a long of the left side and a string of the right. */
    JOIN_COLLECTED,
    JOIN_NO_PARTITION,
    /** It builds one table of the left side, whose keys repeat. */
    JOIN_BUILDING_DUPLICATES,
    JOIN_RADIX_HASH,
    JOIN_M_WAY,
    JOIN_M_PASS,
    JOIN_MPSM,
    FULL_JOIN,
    /** The left keys are points, and the right ones start short intervals. */
    RANGE_JOIN,
    JOIN_IN_KEY_ORDER,
    JOIN_TABLE,
    /** The keys are the times, of a thousand symbols. */
    AS_OF,
    /** The keys are the symbols, and the times ascend. */
    AS_OF_BY_KEY,
    COUNT_LEFT_JOIN,
    SEMI,
    SEMI_SPILLING,
    SEMI_INEQUALITY,
    NOT_IN,
    NOT_IN_BY_GROUP;

    private static final int SYMBOLS = 1000;
    private static final int PARTITION_BITS = 10;

    /**
     * A call that is ready to be timed, the number that it must return, and its input and output rows.
     *
     * @param reset restores the input of a call that works in place
     */
    record Call(Runnable reset, LongSupplier run, long expected, long rows) {
        Call(LongSupplier run, long expected, long rows) {
            this(() -> {}, run, expected, rows);
        }

        /** Runs it, and throws on a wrong answer. */
        void check(Object name) {
            reset.run();
            checkOnce(name);
        }

        /** As {@link #check}, on input that has been reset. */
        void checkOnce(Object name) {
            long answer = run.getAsLong();
            if (answer != expected) {
                throw new IllegalStateException("wrong answer: " + name + " gave " + answer + ", not " + expected);
            }
        }
    }

    /** A hash table and a probe run on their caller's thread. */
    boolean usesWorkers() {
        return this != GROUP_IDS && this != GROUP_IDS_STRINGS && this != JOIN_TABLE;
    }

    boolean isJoin() {
        return compareTo(JOIN) >= 0;
    }

    boolean appliesTo(Shape shape) {
        boolean listsPairs = isJoin() && compareTo(JOIN_TABLE) <= 0;
        boolean takesNulls = this != SORT && this != RADIX_SORT && this != PARTITION;
        return switch (shape) {
            case SMALL_LEFT, SMALL_RIGHT -> isJoin();
            case ONE_NULL, HALF_NULLS -> takesNulls;
            default -> !(listsPairs && shape.multiplies());
        };
    }

    Call prepare(Side left, Side right, Workspace workspace, Workspace spilling) {
        Join join = Join.on(left.numbers, right.numbers).using(workspace);
        long inputRows = (long) left.rows() + right.rows();
        return switch (this) {
            case SORT, RADIX_SORT -> sort(left, workspace);
            case ARGSORT -> top(left, left.numbers, left.rows(), workspace);
            case ARGSORT_STRINGS -> top(left, left.strings(), left.rows(), workspace);
            case TOP_10 -> top(left, left.numbers, 10, workspace);
            case TOP_10_STRINGS -> top(left, left.strings(), 10, workspace);
            case TOP_EIGHTH -> top(left, left.numbers, left.rows() / 8, workspace);
            case TABLE_SORT -> tableSort(left, workspace);
            case TAKE -> take(left, workspace);
            case PARTITION -> partition(left, workspace);
            case GROUP_BY -> groupBy(left, left.numbers, workspace);
            case GROUP_BY_STRINGS -> groupBy(left, left.strings(), workspace);
            case GROUP_IDS -> groupIds(left, left.numbers, workspace);
            case GROUP_IDS_STRINGS -> groupIds(left, left.strings(), workspace);
            case JOIN -> listing(join, pairs(left, right), inputRows);
            case JOIN_STRINGS ->
                listing(Join.on(left.strings(), right.strings()).using(workspace), pairs(left, right), inputRows);
            case JOIN_RADIX_HASH -> listing(join.algorithm(JoinAlgorithm.RADIX_HASH), pairs(left, right), inputRows);
            case JOIN_M_WAY -> listing(join.algorithm(JoinAlgorithm.M_WAY), pairs(left, right), inputRows);
            case JOIN_M_PASS -> listing(join.algorithm(JoinAlgorithm.M_PASS), pairs(left, right), inputRows);
            case JOIN_MPSM -> listing(join.algorithm(JoinAlgorithm.MPSM), pairs(left, right), inputRows);
            case JOIN_NO_PARTITION ->
                listing(join.algorithm(JoinAlgorithm.NO_PARTITION_HASH), pairs(left, right), inputRows);
            case JOIN_BUILDING_DUPLICATES ->
                listing(
                        join.algorithm(JoinAlgorithm.NO_PARTITION_HASH)
                                .tuning(JoinTuning.defaults().buildSide(JoinSide.LEFT)),
                        pairs(left, right),
                        inputRows);
            case JOIN_COLLECTED ->
                collecting(
                        join.select(JoinSide.LEFT, left.rowNumbers()).select(JoinSide.RIGHT, right.words()),
                        pairs(left, right),
                        inputRows);
            case FULL_JOIN ->
                listing(
                        join.kind(JoinKind.FULL),
                        pairs(left, right) + inputRows - matched(left, right) - matched(right, left),
                        inputRows);
            case RANGE_JOIN -> rangeJoin(left, right, workspace);
            case AS_OF -> asOf(left, right, workspace);
            case AS_OF_BY_KEY ->
                listing(
                        join.asOf(left.rowNumbers(), Comparison.LESS, quadrupledRows(right)),
                        withLaterPartner(left, right),
                        inputRows);
            case JOIN_IN_KEY_ORDER -> listing(join.order(JoinOrder.KEYS), pairs(left, right), inputRows);
            case JOIN_TABLE ->
                new Call(() -> stream(join, left, right), pairs(left, right), inputRows + pairs(left, right));
            case COUNT_LEFT_JOIN ->
                new Call(
                        join.kind(JoinKind.LEFT)::count,
                        pairs(left, right) + left.rows() - matched(left, right),
                        inputRows + matched(left, right));
            case SEMI -> listing(join.kind(JoinKind.LEFT_SEMI), matched(left, right), inputRows);
            case SEMI_SPILLING ->
                listing(join.kind(JoinKind.LEFT_SEMI).using(spilling), matched(left, right), inputRows);
            case SEMI_INEQUALITY ->
                listing(
                        join.kind(JoinKind.LEFT_SEMI).where(left.rowNumbers(), Comparison.LESS, quadrupledRows(right)),
                        withLaterPartner(left, right),
                        inputRows);
            case NOT_IN ->
                listing(
                        join.kind(JoinKind.NULL_AWARE_ANTI),
                        right.nulls() > 0 ? 0 : left.rows() - left.nulls() - matched(left, right),
                        inputRows);
            case NOT_IN_BY_GROUP -> notInByGroup(join, left, right);
        };
    }

    private Call sort(Side side, Workspace workspace) {
        MemorySegment out = side.output().asSlice(0, side.numbers.values().byteSize());
        LongSupplier run = () -> {
            if (this == RADIX_SORT) {
                RadixSorts.sort(side.numbers, out, workspace);
            } else {
                Sorts.sort(Entries.ofLongs(out), SortOrder.ASCENDING, workspace);
            }
            return out.getAtIndex(JAVA_LONG, side.rows() / 2);
        };
        Runnable reset = this == RADIX_SORT ? () -> {} : () -> out.copyFrom(side.numbers.values());
        return new Call(reset, run, side.keyOfRank(side.rows() / 2), side.rows());
    }

    private static Call tableSort(Side side, Workspace workspace) {
        int middle = (side.rows() - side.nulls()) / 2;
        TableSort sort = TableSort.by(OrderBy.of(side.numbers))
                .select(side.numbers, side.words())
                .using(workspace);
        LongSupplier run = () -> {
            try (SortResult rows = sort.run()) {
                return rows.column(0).getLong(middle);
            }
        };
        return new Call(run, side.keyOfRank(middle), side.rows());
    }

    private static Call take(Side side, Workspace workspace) {
        Batch columns = Batch.of(side.rowNumbers(), side.numbers);
        MemorySegment rows = side.randomRows();
        MemorySegment out = side.output();
        int last = side.rows() - 1;
        return new Call(
                () -> Selections.take(columns, rows, SegmentAllocator.slicingAllocator(out), workspace)
                        .column(0)
                        .getLong(last),
                rows.getAtIndex(JAVA_INT, last),
                side.rows());
    }

    /** Is checked by the rows of the first partition. */
    private static Call partition(Side side, Workspace workspace) {
        Partitioner partitioner = Partitioner.byBits(0, PARTITION_BITS).using(workspace);
        MemorySegment keys = side.output().asSlice(0, side.numbers.values().byteSize());
        MemorySegment rows = side.output().asSlice(keys.byteSize(), keys.byteSize() / 2);
        return new Call(
                () -> partitioner.partitionWithRows(side.numbers, keys, rows)[1],
                Arrays.stream(side.keys)
                        .filter(key -> Long.numberOfTrailingZeros(key) >= PARTITION_BITS)
                        .count(),
                side.rows());
    }

    private static Call groupBy(Side side, Column keys, Workspace workspace) {
        GroupBy sums = GroupBy.on(keys).sum(side.rowNumbers()).using(workspace);
        LongSupplier run = () -> {
            try (GroupResult groups = sums.run()) {
                return groups.size();
            }
        };
        return new Call(run, groups(side), side.rows());
    }

    private static long groups(Side side) {
        return side.counts().size() + (long) Integer.signum(side.nulls());
    }

    /** Is checked by the key of the last row that is not null. */
    private static Call top(Side side, Column keys, int k, Workspace workspace) {
        MemorySegment rows = side.output();
        int last = Math.min(k, side.rows() - side.nulls()) - 1;
        LongSupplier run = () -> {
            Sorts.topK(OrderBy.of(keys), k, rows, workspace);
            return side.keys[rows.getAtIndex(JAVA_INT, last)];
        };
        return new Call(run, side.keyOfRank(last), side.rows());
    }

    private static Call groupIds(Side side, Column keys, Workspace workspace) {
        MemorySegment ids = side.output();
        LongSupplier run = () -> {
            try (HashTable table =
                    HashTable.builder(keys.type()).using(workspace).build()) {
                return table.groupIds(keys, ids);
            }
        };
        return new Call(run, groups(side), side.rows());
    }

    private static Call listing(Join join, long rows, long inputRows) {
        return new Call(() -> join.forEachBatch(_ -> {}).rows(), rows, inputRows + rows);
    }

    private static Call collecting(Join join, long rows, long inputRows) {
        LongSupplier run = () -> {
            try (JoinResult result = join.run()) {
                return result.size();
            }
        };
        return new Call(run, rows, inputRows + rows);
    }

    /** An interval has one point if it starts at an odd key, and else two. */
    private static Call rangeJoin(Side left, Side right, Workspace workspace) {
        Long2IntMap starts = right.counts();
        long inSecondPlace = left.kept(
                "second points",
                () -> left.presentRows()
                        .filter(row -> (left.keys[row] & 1) == 1)
                        .mapToLong(row -> starts.get(left.keys[row] - 1))
                        .sum());
        Join join = Join.withoutKeys()
                .where(left.numbers, Comparison.GREATER_OR_EQUAL, right.numbers)
                .where(left.numbers, Comparison.LESS_OR_EQUAL, right.column("ends", row -> right.keys[row] | 1));
        return listing(join.using(workspace), pairs(left, right) + inSecondPlace, (long) left.rows() + right.rows());
    }

    private static Call asOf(Side left, Side right, Workspace workspace) {
        long matches = left.kept("as-of matches", () -> {
            Int2LongMap earliest = new Int2LongOpenHashMap();
            right.presentRows().forEach(row -> earliest.mergeLong(row % SYMBOLS, right.keys[row], Math::min));
            return left.presentRows()
                    .filter(row -> earliest.containsKey(row % SYMBOLS) && left.keys[row] >= earliest.get(row % SYMBOLS))
                    .count();
        });
        Join join = Join.on(left.column("symbols", row -> row % SYMBOLS), right.column("symbols", row -> row % SYMBOLS))
                .asOf(left.numbers, Comparison.GREATER_OR_EQUAL, right.numbers);
        return listing(join.using(workspace), matches, (long) left.rows() + right.rows());
    }

    private static Column quadrupledRows(Side side) {
        return side.column("quadrupled rows", row -> 4L * row);
    }

    private static long stream(Join join, Side left, Side right) {
        try (JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT)) {
            builder.add(right.numbers);
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                long rows = 0;
                for (int first = 0; first < left.rows(); first += 1024) {
                    probe.start(left.numbers.slice(first, Math.min(1024, left.rows() - first)));
                    for (JoinBatch batch = probe.nextBatch(); batch != null; batch = probe.nextBatch()) {
                        rows += batch.size();
                    }
                }
                return rows;
            }
        }
    }

    /** A left row must be absent from its own group of four right rows. */
    private static Call notInByGroup(Join join, Side left, Side right) {
        int groups = right.rows() / 4;
        long absent = left.kept(
                "absent",
                () -> left.presentRows()
                        .filter(row -> IntStream.range(row % groups * 4, row % groups * 4 + 4)
                                .noneMatch(other -> right.numbers.isNull(other) || right.keys[other] == left.keys[row]))
                        .count());
        Join grouped = join.kind(JoinKind.NULL_AWARE_ANTI)
                .where(
                        left.column("groups", row -> row % groups),
                        Comparison.EQUAL,
                        right.column("groups", row -> row / 4));
        return listing(grouped, absent, (long) left.rows() + right.rows());
    }

    private static long pairs(Side left, Side right) {
        Long2IntMap partners = right.counts();
        return left.kept(
                "pairs",
                () -> left.counts().long2IntEntrySet().stream()
                        .mapToLong(key -> (long) key.getIntValue() * partners.get(key.getLongKey()))
                        .sum());
    }

    private static long matched(Side side, Side other) {
        Long2IntMap partners = other.counts();
        return side.kept(
                "matched",
                () -> side.counts().long2IntEntrySet().stream()
                        .filter(key -> partners.containsKey(key.getLongKey()))
                        .mapToLong(Long2IntMap.Entry::getIntValue)
                        .sum());
    }

    private static long withLaterPartner(Side left, Side right) {
        return left.kept("with a later partner", () -> {
            Long2IntMap last = new Long2IntOpenHashMap(right.rows());
            right.presentRows().forEach(row -> last.put(right.keys[row], row));
            return left.presentRows()
                    .filter(row -> row < 4L * last.get(left.keys[row]))
                    .count();
        });
    }
}

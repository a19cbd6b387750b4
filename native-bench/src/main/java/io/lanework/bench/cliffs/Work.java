package io.lanework.bench.cliffs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.hash.HashTable;
import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinProbe;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTable;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.radix.RadixSorts;
import io.lanework.sort.Entries;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** The operations of the grid. Sorts and group ids take the left side alone. */
enum Work {
    SORT,
    RADIX_SORT,
    ARGSORT,
    ARGSORT_STRINGS,
    TOP_10,
    TOP_10_STRINGS,
    TOP_EIGHTH,
    GROUP_IDS,
    GROUP_IDS_STRINGS,
    JOIN,
    JOIN_STRINGS,
    JOIN_RADIX_HASH,
    JOIN_M_WAY,
    JOIN_IN_KEY_ORDER,
    JOIN_TABLE,
    COUNT_LEFT_JOIN,
    SEMI,
    SEMI_SPILLING,
    SEMI_INEQUALITY,
    NOT_IN,
    NOT_IN_BY_GROUP;

    /** A call that is ready to be timed, the number that it must return, and its input and output rows. */
    record Call(LongSupplier run, long expected, long rows) {
        /** Runs it, and throws on a wrong answer. */
        void check(Object name) {
            long answer = run.getAsLong();
            if (answer != expected) {
                throw new IllegalStateException("wrong answer: " + name + " gave " + answer + ", not " + expected);
            }
        }
    }

    boolean isJoin() {
        return compareTo(JOIN) >= 0;
    }

    boolean appliesTo(Shape shape) {
        boolean listsPairs = isJoin() && compareTo(JOIN_TABLE) <= 0;
        boolean takesNulls = this != SORT && this != RADIX_SORT;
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
            case GROUP_IDS -> groupIds(left, left.numbers, workspace);
            case GROUP_IDS_STRINGS -> groupIds(left, left.strings(), workspace);
            case JOIN -> listing(join, pairs(left, right), inputRows);
            case JOIN_STRINGS ->
                listing(Join.on(left.strings(), right.strings()).using(workspace), pairs(left, right), inputRows);
            case JOIN_RADIX_HASH -> listing(join.algorithm(JoinAlgorithm.RADIX_HASH), pairs(left, right), inputRows);
            case JOIN_M_WAY -> listing(join.algorithm(JoinAlgorithm.M_WAY), pairs(left, right), inputRows);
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
                        join.kind(JoinKind.LEFT_SEMI)
                                .where(left.column(row -> row), Comparison.LESS, right.column(row -> 4L * row)),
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
        MemorySegment out = side.column(_ -> 0).values();
        long median = Arrays.stream(side.keys)
                .sorted()
                .skip(side.rows() / 2)
                .findFirst()
                .orElseThrow();
        LongSupplier run = () -> {
            if (this == RADIX_SORT) {
                RadixSorts.sort(side.numbers, out, workspace);
            } else {
                Sorts.sort(Entries.ofLongs(out.copyFrom(side.numbers.values())), SortOrder.ASCENDING, workspace);
            }
            return out.getAtIndex(JAVA_LONG, side.rows() / 2);
        };
        return new Call(run, median, side.rows());
    }

    /** Is checked by the key of the last row that is not null. */
    private static Call top(Side side, Column keys, int k, Workspace workspace) {
        MemorySegment rows = side.newInts();
        int last = Math.min(k, side.rows() - side.nulls()) - 1;
        LongSupplier run = () -> {
            Sorts.topK(OrderBy.of(keys), k, rows, workspace);
            return side.keys[rows.getAtIndex(JAVA_INT, last)];
        };
        return new Call(
                run,
                side.presentRows()
                        .mapToLong(row -> side.keys[row])
                        .sorted()
                        .skip(last)
                        .findFirst()
                        .orElseThrow(),
                side.rows());
    }

    private static Call groupIds(Side side, Column keys, Workspace workspace) {
        MemorySegment ids = side.newInts();
        LongSupplier run = () -> {
            try (HashTable table =
                    HashTable.builder(keys.type()).using(workspace).build()) {
                return table.groupIds(keys, ids);
            }
        };
        return new Call(run, side.counts().size() + (long) Integer.signum(side.nulls()), side.rows());
    }

    private static Call listing(Join join, long rows, long inputRows) {
        return new Call(() -> join.forEachBatch(_ -> {}).rows(), rows, inputRows + rows);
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
        long absent = left.presentRows()
                .filter(row -> IntStream.range(row % groups * 4, row % groups * 4 + 4)
                        .noneMatch(other -> right.numbers.isNull(other) || right.keys[other] == left.keys[row]))
                .count();
        Join grouped = join.kind(JoinKind.NULL_AWARE_ANTI)
                .where(left.column(row -> row % groups), Comparison.EQUAL, right.column(row -> row / 4));
        return listing(grouped, absent, (long) left.rows() + right.rows());
    }

    private static long pairs(Side left, Side right) {
        return left.presentRows()
                .mapToLong(row -> right.counts().getOrDefault(left.keys[row], 0))
                .sum();
    }

    private static long matched(Side left, Side right) {
        return left.presentRows()
                .filter(row -> right.counts().containsKey(left.keys[row]))
                .count();
    }

    private static long withLaterPartner(Side left, Side right) {
        Map<Long, Integer> last = new HashMap<>();
        right.presentRows().forEach(row -> last.put(right.keys[row], row));
        return left.presentRows()
                .filter(row -> row < 4L * last.getOrDefault(left.keys[row], 0))
                .count();
    }
}

package io.lanework.joins;

import static io.lanework.joins.JoinKind.LEFT_ANTI;
import static io.lanework.joins.JoinKind.LEFT_SEMI;
import static io.lanework.joins.JoinKind.MARK;
import static io.lanework.joins.JoinKind.NULL_AWARE_ANTI;
import static io.lanework.joins.JoinKind.RIGHT_ANTI;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs on which the work or the memory of a join could be out of proportion. */
@OnEveryPath
@Tag("once")
@Tag("slow")
class CliffsTest {
    private static long[] longs(int rows, IntToLongFunction values) {
        return IntStream.range(0, rows).mapToLong(values).toArray();
    }

    private static Column column(int rows, IntToLongFunction values, Sandbox sandbox) {
        return Column.ofLongs(sandbox.copy(Memory.NATIVE, Long.BYTES, longs(rows, values)));
    }

    private static Column withNulls(Column column, IntPredicate isNull, Sandbox sandbox) {
        return column.withValidity(sandbox.bitmap(Memory.NATIVE, 3, column.size(), isNull.negate()), 3);
    }

    private static JoinStatistics run(Join join) {
        return join.forEachBatch(_ -> {});
    }

    /** Every loop looks at the cancel flag once a batch, so this counts work where the statistics do not. */
    private static Workspace counting(LongAdder batches) {
        return Workspace.temporary().cancelledWhen(() -> {
            batches.increment();
            return false;
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHotKeyThatSpillsIsProbedOnce(
            boolean filtered, @TempDir Path directory, SplittableRandom random, Sandbox sandbox) {
        Column left = column(200_000, row -> row % 10 == 0 ? random.nextLong() : 7, sandbox);
        Column right = column(300_000, row -> row % 10 == 0 ? random.nextLong() : 7, sandbox);
        Join join = Join.on(left, right)
                .kind(LEFT_SEMI)
                .tuning(JoinTuning.defaults()
                        .dropDuplicates(JoinTuning.Switch.OFF)
                        .spill(JoinTuning.Switch.ON))
                .using(sandbox.own(sandbox.parallel(2).memoryLimit(1 << 20).spillDirectory(directory)));
        JoinStatistics statistics =
                run(filtered ? join.where(Residual.of("any", (_, keep) -> Arrays.fill(keep, true))) : join);
        assertThat(statistics.rows()).isEqualTo(180_000);
        assertThat(statistics.lookups()).isLessThanOrEqualTo(left.size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "one left", "one right", "half right"})
    void notInTakesTheMemoryOfTheSmallSide(String nulls, Sandbox sandbox) {
        int rows = 2_000_000;
        Column left = withNulls(column(10, row -> -row, sandbox), row -> nulls.equals("one left") && row == 5, sandbox);
        Column right = withNulls(
                column(rows, row -> row, sandbox),
                row -> nulls.equals("half right") ? row % 2 == 1 : nulls.equals("one right") && row == 9,
                sandbox);
        Join join = Join.on(left, right).kind(NULL_AWARE_ANTI);
        int expected = nulls.endsWith("right") ? 0 : nulls.equals("none") ? 9 : 8;
        for (Join each : List.of(join, join.and(column(10, _ -> 0, sandbox), column(rows, _ -> 0, sandbox)))) {
            JoinStatistics statistics = run(each);
            assertThat(statistics.rows()).isEqualTo(expected);
            assertThat(statistics.peakBytes()).isLessThan(rows);
        }
    }

    @Test
    void theNullsOfNotInAreLookedUpByAnEqualResidual(Sandbox sandbox) {
        int rows = 40_000;
        Column groups = column(rows, row -> row / 4, sandbox);
        Join join = Join.on(
                        column(rows, row -> -1 - row, sandbox),
                        withNulls(column(rows, row -> row, sandbox), row -> row % 100 == 0, sandbox))
                .where(groups, Comparison.EQUAL, groups)
                .kind(NULL_AWARE_ANTI);
        JoinStatistics statistics = run(join);
        assertThat(statistics.rows()).isEqualTo(rows - 4 * rows / 100);
        assertThat(statistics.candidates()).isLessThan(rows);
    }

    @ParameterizedTest
    @EnumSource(names = {"LESS", "GREATER_OR_EQUAL", "NOT_EQUAL"})
    void anInequalityIsDecidedByTheExtremes(Comparison comparison, Sandbox sandbox) {
        int rows = 50_000;
        Column keys = column(rows, row -> row % 10, sandbox);
        Column time = column(rows, row -> comparison == Comparison.NOT_EQUAL ? row % 5 : row, sandbox);
        Column later =
                comparison == Comparison.GREATER_OR_EQUAL ? column(rows, row -> 2L * rows - 20 - row, sandbox) : time;
        int matched = switch (comparison) {
            case LESS -> rows - 10;
            case NOT_EQUAL -> 0;
            default -> 15;
        };
        Join join = Join.on(keys, keys).where(time, comparison, later).using(sandbox.workspace(2));
        for (JoinSide side : JoinSide.values()) {
            JoinStatistics statistics =
                    run(join.kind(LEFT_SEMI).tuning(JoinTuning.defaults().buildSide(side)));
            assertThat(statistics.rows()).isEqualTo(matched);
            assertThat(statistics.candidates()).isLessThan(20L * rows);
        }

        LongAdder batches = new LongAdder();
        try (JoinTable.Builder builder =
                JoinTable.builder(join.kind(LEFT_ANTI).using(counting(batches)), JoinSide.RIGHT)) {
            builder.add(keys, later);
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                int unmatched = 0;
                probe.start(keys, time);
                for (JoinBatch batch = probe.nextBatch(); batch != null; batch = probe.nextBatch()) {
                    unmatched += batch.size();
                }
                assertThat(unmatched).isEqualTo(rows - matched);
                assertThat(table.hasUniqueKeys()).isFalse();
            }
        }
        assertThat(batches.sum()).isLessThan(rows / 20);
    }

    /** So few keys that the pairs soon exceed their allowance, in null passes too. */
    @ParameterizedTest
    @EnumSource
    void theExtremesOfAnyTypeAnswerAsANestedLoopDoes(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        for (Comparison comparison : Comparison.values()) {
            ColumnType keyType = Problem.any(ColumnType.values(), random);
            List<Object> keys = Values.pool(keyType, 3, random);
            List<Object> values = new ArrayList<>(Values.pool(type, 40, random));
            values.sort(Values::compare);
            int count = 500;
            Problem problem = new Problem(
                    count,
                    count,
                    List.of(new Problem.Equality(
                            draw(keyType, keys, count, random),
                            draw(keyType, keys, count, random),
                            random.nextBoolean(),
                            Problem.any(FloatEquality.values(), random))),
                    List.of(new Problem.Check(
                            draw(type, values, count, random),
                            comparison,
                            draw(type, values.subList(19, 22), count, random),
                            false)),
                    Map.of(),
                    Map.of());
            NestedLoop oracle = new NestedLoop(problem);
            for (JoinKind kind : List.of(LEFT_SEMI, RIGHT_ANTI, MARK)) {
                Join join = problem.toJoin(sandbox, random).kind(kind);
                assertThat(Row.collect(join).stream().sorted())
                        .as(join::explain)
                        .containsExactlyElementsOf(oracle.rows(kind));
            }
        }
    }

    private static Values draw(ColumnType type, List<Object> pool, int rows, SplittableRandom random) {
        return new Values(
                type,
                IntStream.range(0, rows)
                        .mapToObj(_ -> random.nextInt(8) == 0 ? null : pool.get(random.nextInt(pool.size())))
                        .toList());
    }

    @Test
    void nullsInManyColumnsCostNoMoreThanANestedLoop(SplittableRandom random, Sandbox sandbox) {
        int rows = 600;
        List<Problem.Equality> keys = new ArrayList<>();
        List<Object> pool = Values.pool(ColumnType.LONG, 1000, random);
        while (keys.size() < 14) {
            keys.add(new Problem.Equality(
                    draw(ColumnType.LONG, pool, rows, random),
                    draw(ColumnType.LONG, pool, rows, random),
                    false,
                    FloatEquality.SQL));
        }
        Problem problem = new Problem(rows, rows, keys, List.of(), Map.of(), Map.of());
        JoinStatistics statistics = run(problem.toJoin(sandbox, random).kind(NULL_AWARE_ANTI));
        assertThat(statistics.rows())
                .isEqualTo(new NestedLoop(problem).rows(NULL_AWARE_ANTI).size());
        assertThat(statistics.lookups() + statistics.candidates()).isLessThan((long) rows * rows);
    }

    @Test
    void aSmallResultIsSortedInsteadOfItsInput(SplittableRandom random, Sandbox sandbox) {
        long[] large = random.longs(1_000_000).toArray();
        long[] small = longs(1000, row -> row % 2 == 0 ? large[999 * row] : random.nextLong());
        Column ofLarge = column(large.length, row -> large[row], sandbox);
        List<Row> expected = IntStream.range(0, 500)
                .mapToObj(i -> new Row(2 * i, 999 * 2 * i))
                .sorted(Comparator.comparingLong(row -> small[row.left()]))
                .toList();
        Join join = Join.on(Column.of(small), ofLarge).order(JoinOrder.KEYS);
        Join mirror = Join.on(ofLarge, Column.of(small)).order(JoinOrder.KEYS);
        assertThat(Row.collect(join)).isEqualTo(expected);
        assertThat(Row.collect(mirror))
                .isEqualTo(expected.stream().map(Row::swapped).toList());
        assertThat(List.of(run(join), run(mirror)))
                .allSatisfy(statistics -> assertThat(statistics.peakBytes()).isLessThan(large.length));
    }

    @ParameterizedTest
    @EnumSource
    void anEmptySideCanBePlannedInAnyOrder(JoinOrder order) {
        Column none = Column.of(new int[0]);
        Column some = Column.of(new int[] {1, 2, 3});
        for (Join join : List.of(
                Join.on(none, some).and(none, some),
                Join.on(some, none).and(some, none),
                Join.on(none, none).and(none, none))) {
            assertThat(Row.collect(join.order(order))).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFewDuplicatesLeaveTheTableAsItIs(TableScheme table, SplittableRandom random, Sandbox sandbox) {
        int rows = 100_000;
        long[] right = longs(rows, row -> row * 1_000_003L % rows);
        long[] left = random.longs(rows, 0, rows).toArray();
        Join unique = Join.on(Column.of(left), Column.of(right))
                .algorithm(JoinAlgorithm.NO_PARTITION_HASH)
                .tuning(JoinTuning.defaults().table(table))
                .using(sandbox.workspace(2));
        long uniqueBytes = Checksum.of(left, right).verify(unique).peakBytes();
        random.ints(50, rows / 2, rows).forEach(row -> right[row] = right[row % 20]);
        assertThat(Checksum.of(left, right).verify(unique).peakBytes()).isLessThan(uniqueBytes + 4L * rows);
        assertThat(unique.kind(JoinKind.FULL).count())
                .isEqualTo(run(unique.kind(JoinKind.FULL)).rows());
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_PARTITION_HASH", "RADIX_HASH"})
    void aFewOutliersLeaveDenseKeysTheirArray(JoinAlgorithm algorithm, SplittableRandom random, Sandbox sandbox) {
        int rows = 50_000;
        long[] right = longs(rows, row -> row);
        long[] left = random.longs(rows, -10, rows + 10).sorted().toArray();
        right[rows - 1] = right[rows - 2] = left[rows - 1] = Long.MAX_VALUE;
        right[0] = left[random.nextInt(2)] = Long.MIN_VALUE;
        right[random.nextInt(rows)] = 1L << 40;
        Join join =
                Join.on(Column.of(left), Column.of(right)).algorithm(algorithm).using(sandbox.shrunkWorkspace(2));
        assertThat(join.explain()).contains("outliers apart");
        Checksum.of(left, right).verify(join);
    }

    @ParameterizedTest
    @EnumSource(names = {"LEFT", "RIGHT", "FULL"})
    void countingAnOuterJoinIsHardlyMoreWorkThanAnInnerOne(JoinKind kind, Sandbox sandbox) {
        int rows = 100_000;
        Column left = column(rows, row -> row % 2 == 0 ? 0 : row, sandbox);
        Column right = column(rows, row -> row % 2 == 0 ? 0 : -row, sandbox);
        LongAdder batches = new LongAdder();
        Join join = Join.on(left, right).using(counting(batches));
        long pairs = (long) rows * rows / 4;
        assertThat(join.count()).isEqualTo(pairs);
        long ofInner = batches.sumThenReset();
        assertThat(join.kind(kind).count()).isEqualTo(pairs + (kind == JoinKind.FULL ? rows : rows / 2));
        assertThat(batches.sum()).isLessThan(ofInner * 3 / 2);
    }
}

package io.lanework.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.Allocator;
import io.lanework.kernels.Bounds;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnEveryPath
@Tag("once")
class ContractsTest {
    private static final Column LONGS = Column.empty(ColumnType.LONG);

    private static List<String> onlyColumn(GroupBy groupBy) {
        try (GroupResult groups = groupBy.run()) {
            return Values.text(groups.column(groups.columnCount() - 1));
        }
    }

    @Test
    void sumsExactlyOrFails() {
        long max = Long.MAX_VALUE;
        assertThat(onlyColumn(GroupBy.on().sum(Column.of(new long[] {max, max, -max, -5}))))
                .containsExactly(String.valueOf(max - 5));
        Column tooMuch = Column.of(new long[] {max, 1});
        assertThatThrownBy(GroupBy.on().sum(tooMuch)::run)
                .isInstanceOf(ArithmeticException.class)
                .hasMessageContaining("9223372036854775808")
                .hasMessageContaining("wideSum");
        assertThat(onlyColumn(GroupBy.on().wideSum(tooMuch))).containsExactly("9223372036854775808");
        assertThat(onlyColumn(GroupBy.on().average(tooMuch))).containsExactly(String.valueOf(0x1p62));
        Column wide = Column.ofInt128s(MemorySegment.ofArray(new long[] {0, max, 0, 1}));
        Column extremes = Column.ofInt128s(MemorySegment.ofArray(new long[] {0, max, 0, 1, 0, ~max, -1, -1, 7, 0}));
        assertThat(onlyColumn(GroupBy.on().saturatingSum(extremes.slice(0, 2))))
                .containsExactly("170141183460469231731687303715884105727");
        assertThat(onlyColumn(GroupBy.on().saturatingSum(extremes.slice(2, 2))))
                .containsExactly("-170141183460469231731687303715884105728");
        assertThat(onlyColumn(GroupBy.on().saturatingSum(extremes))).containsExactly("6");
        assertThatThrownBy(GroupBy.on().sum(wide)::run)
                .isInstanceOf(ArithmeticException.class)
                .hasMessageContaining("128 bits");
    }

    @Test
    void sumsUpToTheEndsOf128Bits() {
        BigInteger bound = BigInteger.ONE.shiftLeft(127);
        List<BigInteger> edges = Stream.of(
                        bound,
                        bound.subtract(BigInteger.ONE.shiftLeft(63)),
                        BigInteger.ONE.shiftLeft(64),
                        BigInteger.ONE.shiftLeft(63),
                        BigInteger.ONE)
                .flatMap(edge -> Stream.of(edge.subtract(BigInteger.ONE), edge.negate()))
                .toList();
        for (BigInteger a : edges) {
            for (BigInteger b : edges) {
                GroupBy sum = GroupBy.on().sum(Column.ofInt128s(MemorySegment.ofArray(new long[] {
                    a.longValue(),
                    a.shiftRight(64).longValue(),
                    b.longValue(),
                    b.shiftRight(64).longValue()
                })));
                if (a.add(b).bitLength() < 128) {
                    assertThat(onlyColumn(sum)).containsExactly(a.add(b).toString());
                } else {
                    assertThatThrownBy(sum::run).hasMessageContaining("128 bits");
                }
            }
        }
    }

    /** Rows repeat every key of a range and then bring others, so that the table is renumbered and then outgrown. */
    @Test
    void keepsItsSumsWhenDenseKeysAreRenumbered(SplittableRandom random) {
        int[] keys = IntStream.range(0, 60_000)
                .map(row -> random.nextInt(row < 30_000 ? 0 : -3, row < 45_000 ? 20 : 40))
                .toArray();
        Column values = Column.of(IntStream.range(0, keys.length).toArray());
        Column wanted = Predicates.into(Arena.ofAuto()).notEqual(Column.of(keys), 39);
        Map<Long, Long> expected = IntStream.range(0, keys.length)
                .filter(row -> keys[row] != 39)
                .boxed()
                .collect(Collectors.groupingBy(row -> (long) keys[row], Collectors.summingLong(row -> row)));
        try (GroupResult groups =
                GroupBy.on(Column.of(keys)).sum(values).restrict(wanted).run()) {
            assertThat(IntStream.range(0, groups.size())
                            .boxed()
                            .collect(Collectors.toMap(groups.column(0)::getLong, groups.column(1)::getLong)))
                    .isEqualTo(expected);
        }
    }

    @Test
    void ordersTheZerosAndNanAsTheJdkDoes() {
        Column doubles = Column.of(new double[] {0.0, -0.0, Double.longBitsToDouble(-1), 7});
        assertThat(onlyColumn(GroupBy.on().min(doubles))).containsExactly("-0.0");
        assertThat(onlyColumn(GroupBy.on().max(doubles))).containsExactly("NaN");
    }

    @Test
    void tellsItsStrategy(SplittableRandom random, Sandbox sandbox) {
        Function<LongStream, String> explain = keys -> GroupBy.on(Column.of(keys.toArray()))
                .count()
                .using(sandbox.shrunkWorkspace(2))
                .explain();
        assertThat(explain.apply(random.longs(9000, 50, 60))).contains("an array", "10 groups");
        assertThat(explain.apply(random.longs(9000, 50, 60).map(key -> key << 40)))
                .contains("a hash table");
        assertThat(explain.apply(random.longs(9000))).contains("radix partitions");
        assertThat(explain.apply(random.longs(9000).sorted())).contains("sorted by the first key");
        assertThat(explain.apply(LongStream.range(0, 9000).map(row -> row == 8000 ? 0 : row)))
                .contains("radix partitions");
        Column flags = Column.of(
                random.ints(9000, 'A', 'Z').mapToObj(Character::toString).toArray(String[]::new));
        assertThat(GroupBy.on(flags, flags).explain()).contains("an array");
    }

    /** Checks that each of so many keys has the same count. */
    private static void assertCounts(Consumer<Consumer<GroupBatch>> run, int keys, long count) {
        LongAdder groups = new LongAdder();
        run.accept(batch -> {
            assertThat(Bounds.of(batch.column(1)).orElseThrow())
                    .hasToString("Bounds[min=" + count + ", max=" + count + "]");
            groups.add(batch.size());
        });
        assertThat(groups.sum()).isEqualTo(keys);
    }

    @Test
    @Tag("slow")
    void spillsGroupsThatOutgrowTheLimitOrElseSaysSo(SplittableRandom random, Sandbox sandbox, @TempDir Path directory)
            throws IOException {
        long[] distinct = random.longs(400_000).toArray();
        GroupBy counts = GroupBy.on(Column.of(LongStream.concat(LongStream.of(distinct), LongStream.of(distinct))
                        .toArray()))
                .count();
        Workspace spilling =
                sandbox.own(sandbox.parallel(2).memoryLimit(4 << 20).spillDirectory(directory));
        assertCounts(counts.using(spilling)::forEachBatch, distinct.length, 2);
        try (GroupResult groups = counts.using(spilling).run();
                Stream<Path> files = Files.list(directory)) {
            assertThat(groups.size()).isEqualTo(distinct.length);
            assertThat(files).isEmpty();
        }
        Workspace tight = sandbox.own(sandbox.parallel(2).memoryLimit(4 << 20));
        assertThatThrownBy(counts.using(tight)::run).isInstanceOf(MemoryLimitException.class);
        assertThat(onlyColumn(GroupBy.on(Column.of(new int[3])).count().using(tight)))
                .containsExactly("3");
    }

    @Test
    void spillsKeysOfWhichOneBatchOutgrowsTheLimit(Sandbox sandbox, @TempDir Path directory) {
        Column keys = Column.of(IntStream.range(0, 1024)
                .mapToObj(row -> row + "x".repeat(16_000))
                .toArray(String[]::new));
        assertCounts(
                GroupBy.on(keys)
                        .count()
                        .using(sandbox.own(
                                sandbox.parallel(1).memoryLimit(8 << 20).spillDirectory(directory)))::forEachBatch,
                1024,
                1);
        assertThat(Predicates.into(Arena.ofAuto())
                        .using(sandbox.own(sandbox.parallel(1).memoryLimit(24 << 20)))
                        .in(keys, "a", "b", keys.get(7))
                        .get(7))
                .isEqualTo(true);
    }

    @Test
    void spillsAFewVeryLongKeys(Sandbox sandbox, @TempDir Path directory) {
        Column keys = Column.of(IntStream.range(0, 120)
                .mapToObj(row -> "x".repeat(200_000) + row % 60)
                .toArray(String[]::new));
        Workspace workspace =
                sandbox.own(sandbox.parallel(1).memoryLimit(8 << 20).spillDirectory(directory));
        assertCounts(GroupBy.on(keys).count().using(workspace)::forEachBatch, 60, 2);
    }

    @Test
    @Tag("slow")
    void needsNoHigherLimitForMoreThreads(SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        int groups = 100_000;
        Column keys = Column.of(random.longs(groups).toArray());
        Column values = Column.of(new int[groups + 20]);
        GroupBy wide = GroupBy.on(keys).count();
        for (int i = 0; i < 20; i++) {
            wide = wide.sum(values.slice(i, groups));
        }
        assertCounts(
                wide.using(sandbox.own(sandbox.parallel(4).memoryLimit(8 << 20).spillDirectory(directory)))
                        ::forEachBatch,
                groups,
                1);

        Column repeated = Selections.concat(Collections.nCopies(6, keys), Arena.ofAuto());
        for (int threads : new int[] {1, 4}) {
            Workspace limited = sandbox.own(sandbox.parallel(threads).memoryLimit(10 << 20));
            assertCounts(GroupBy.on(repeated).count().using(limited)::forEachBatch, groups, 6);
        }

        Workspace crowded =
                sandbox.own(sandbox.parallel(16).memoryLimit(4 << 20).spillDirectory(directory));
        try (Aggregation counts = GroupBy.on(LONGS).count().using(crowded).open()) {
            IntStream.range(0, 16).forEach(worker -> counts.add(worker, keys.slice(0, 20_000)));
            assertCounts(counts::finish, 20_000, 16);
        }
    }

    /** Setting the groups aside would take several times the limit. */
    @Test
    void needsLittleMemoryForSortedRows(Sandbox sandbox) {
        Column keys = Column.of(
                LongStream.range(0, 1 << 20).map(row -> row / 2 * 1001).toArray());
        assertCounts(
                GroupBy.on(keys).count().using(sandbox.own(sandbox.parallel(2).memoryLimit(4 << 20)))::forEachBatch,
                1 << 19,
                2);
    }

    /** No batch overflows by itself, nor does the total. */
    @Test
    void sumsLargeValuesThatOverflowOnTheWay(Sandbox sandbox) {
        int rows = 1 << 17;
        Column keys = Column.of(IntStream.range(0, rows).map(row -> row % 10).toArray());
        Column values = Column.ofLongs(sandbox.copy(
                Memory.NATIVE,
                Long.BYTES,
                LongStream.range(0, rows)
                        .map(row -> row < rows / 2 ? 1L << 51 : 1 - (1L << 51))
                        .toArray()));
        assertThat(onlyColumn(GroupBy.on().sum(values))).containsExactly(String.valueOf(rows / 2));
        assertThat(onlyColumn(GroupBy.on(keys.slice(0, 60_000)).wideSum(values.slice(0, 60_000))))
                .hasSize(10)
                .containsOnly(BigInteger.valueOf(6000).shiftLeft(51).toString());
    }

    @Test
    void findsNoOverflowInWhatScratchMemoryHeldBefore(Sandbox sandbox) {
        Allocator dirty = new Allocator() {
            @Override
            public MemorySegment allocate(long bytes) {
                long[] words = new long[(int) (bytes / Long.BYTES)];
                Arrays.fill(words, Long.MAX_VALUE);
                return Arena.ofAuto().allocate(bytes, Long.BYTES).copyFrom(MemorySegment.ofArray(words));
            }

            @Override
            public void release(MemorySegment memory) {}
        };
        Column keys = Column.of(IntStream.range(0, 110).map(row -> row % 11).toArray());
        Column ones = Column.of(IntStream.range(0, 110).map(_ -> 1).toArray());
        GroupBy sums = GroupBy.on(keys)
                .sum(ones)
                .restrict(Predicates.into(Arena.ofAuto()).notEqual(keys, 3));
        assertThat(onlyColumn(sums.using(sandbox.own(sandbox.parallel(1).allocator(dirty)))))
                .hasSize(10)
                .containsOnly("10");
    }

    /** The rows alone would take twice the limit. */
    @Test
    void needsMemoryForTheGroupsAndNotForTheRows(SplittableRandom random, Sandbox sandbox) {
        Column keys = Column.of(random.longs(20_000).toArray());
        try (Aggregation counts = GroupBy.on(LONGS)
                .count()
                .using(sandbox.own(sandbox.parallel(1).memoryLimit(8 << 20)))
                .open()) {
            for (int turn = 0; turn < 100; turn++) {
                counts.add(0, keys);
            }
            assertCounts(counts::finish, keys.size(), 100);
        }
    }

    @Test
    void canBeCancelledAnywhereAndGivesItsMemoryBack(SplittableRandom random, Sandbox sandbox) {
        Column keys = Column.of(random.longs(20_000).toArray());
        Workspace workspace = sandbox.shrunkWorkspace(3);
        int cancelled = 0;
        for (int looks = 1; ; looks *= 2) {
            AtomicInteger left = new AtomicInteger(looks);
            try (GroupResult groups = GroupBy.on(keys)
                    .max(keys)
                    .using(workspace.cancelledWhen(() -> left.decrementAndGet() < 0))
                    .run()) {
                assertThat(groups.size()).isEqualTo(keys.size());
                break;
            } catch (CancellationException e) {
                cancelled++;
                workspace.trim();
                assertThat(workspace.currentBytes()).isZero();
            }
        }
        assertThat(cancelled).isGreaterThan(5);
    }

    @Test
    void refusesBadInputByName() {
        for (int code : new int[] {-1, 2}) {
            Column codes = Column.of(IntStream.range(0, 100)
                    .map(row -> row == 77 ? code : row % 2)
                    .toArray());
            assertThatIllegalArgumentException()
                    .isThrownBy(GroupBy.on(Column.ofDictionary(codes, Column.of("a", "b")))::run)
                    .withMessageContaining("the code of row 77 is " + code);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GroupBy.on(Column.of(new int[2])).sum(Column.of(new int[3])))
                .withMessageContaining("3 rows");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GroupBy.on().sum(Column.of("a")))
                .withMessageContaining("BINARY, which has no sum");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GroupBy.on(LONGS).restrict(LONGS))
                .withMessageContaining("BOOLEAN");
        assertThatIllegalStateException()
                .isThrownBy(() -> GroupBy.on(LONGS).filter(Column.empty(ColumnType.BOOLEAN)))
                .withMessageContaining("no aggregate");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GroupBy.on(LONGS).count().filter(LONGS))
                .withMessageContaining("BOOLEAN");
        assertThatIllegalStateException()
                .isThrownBy(GroupBy.on().count()::run)
                .withMessageContaining("names no column");
        try (Aggregation sums = GroupBy.on(LONGS).sum(LONGS).open()) {
            Column one = Column.of(new long[] {1});
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> sums.add(0, one))
                    .withMessageContaining("[LONG, LONG]");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> sums.add(1, one, one))
                    .withMessageContaining("worker is 1");
            sums.add(0, one, one);
            GroupResult groups = sums.finish();
            assertThat(Values.text(groups.column(1))).containsExactly("1");
            groups.close();
            assertThatIllegalStateException().isThrownBy(() -> groups.column(0)).withMessageContaining("closed");
            assertThatIllegalStateException()
                    .isThrownBy(() -> sums.add(0, one, one))
                    .withMessageContaining("finished");
        }
    }
}

package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.radix.Scatter;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The presets, declared partitions, skew and the Bloom filter. */
@OnEveryPath
@RunsOn(KernelGroup.JOINS)
class StrategiesTest {
    private static final JoinTuning RIGHT_BUILT = JoinTuning.defaults().buildSide(JoinSide.RIGHT);

    private static long[] drawnFrom(long[] keys, int count, SplittableRandom random) {
        return random.ints(count, 0, keys.length).mapToLong(row -> keys[row]).toArray();
    }

    @ParameterizedTest
    @CsvSource({
        "NOP, NO_PARTITION_HASH.*table +LINEAR",
        "NOPA, NO_PARTITION_HASH.*table +ARRAY",
        "CHT, NO_PARTITION_HASH.*table +CONCISE",
        "PRB, RADIX; passes: 2; scatter: PLAIN.*table +CHAINED",
        "PRO, RADIX; passes: 1; scatter: WRITE_COMBINING.*table +CHAINED",
        "PRL, RADIX; passes: 1; scatter: WRITE_COMBINING.*table +LINEAR",
        "PRA, RADIX; passes: 1; scatter: WRITE_COMBINING.*table +ARRAY",
        "CPRL, CHUNKED; passes: 1.*table +LINEAR",
        "CPRA, CHUNKED; passes: 1.*table +ARRAY"
    })
    void eachPresetIsWhatItsPaperDescribes(JoinPreset preset, String plan, SplittableRandom random, Sandbox sandbox) {
        long[] right = random.longs(700, -900, 900).toArray();
        long[] left = random.longs(900, -3000, 3000).toArray();
        Problem problem = Problem.of(left, right);
        NestedLoop loop = new NestedLoop(problem);
        Join join = problem.toJoin(sandbox, random).tuning(preset.tuning()).using(sandbox.shrunkWorkspace(3));

        assertThat(join.explain()).containsPattern("(?s)" + plan);
        for (JoinKind kind : JoinKind.values()) {
            assertThat(Row.sorted(Row.stream(join.kind(kind), 1024)))
                    .as("%s", kind)
                    .isEqualTo(loop.rows(kind));
        }
    }

    @Test
    void takesDeclaredPartitionsAsTheyAre(SplittableRandom random, Sandbox sandbox) {
        LongFunction<long[]> byRemainder = count -> random.longs(count, 0, 1500)
                .map(Checksum::weight)
                .boxed()
                .sorted(Comparator.comparingInt(key -> Math.floorMod(key, 20)))
                .mapToLong(key -> key)
                .toArray();
        Function<long[], int[]> offsets = keys -> IntStream.rangeClosed(0, 21)
                .map(partition -> (int) LongStream.of(keys)
                        .filter(key -> Math.floorMod(key, 20) < partition)
                        .count())
                .toArray();
        long[] left = byRemainder.apply(1200);
        long[] right = byRemainder.apply(900);
        Problem problem = Problem.of(left, right);
        NestedLoop loop = new NestedLoop(problem);
        Join join = problem.toJoin(sandbox, random)
                .partitioned(offsets.apply(left), offsets.apply(right))
                .using(sandbox.shrunkWorkspace(2));

        assertThat(join.explain()).contains("21, IMPLICIT");
        for (JoinKind kind : JoinKind.values()) {
            for (JoinSide side : JoinSide.values()) {
                Join way = join.kind(kind)
                        .tuning(JoinTuning.defaults()
                                .partitioning(PartitionScheme.IMPLICIT)
                                .buildSide(side));
                assertThat(Row.sorted(Row.stream(way, 1024))).as(way::explain).isEqualTo(loop.rows(kind));
            }
        }
        assertThatThrownBy(() -> join.partitioned(new int[] {0, 1200}, new int[] {0, 899}))
                .hasMessageContainingAll("rightOffsets", "900");
        assertThatThrownBy(() -> join.partitioned(new int[] {0, 1200}, new int[] {0, 1, 900}))
                .hasMessageContaining("same partitions");
    }

    @Test
    void splitsAnOversizedPartitionAgain(SplittableRandom random, Sandbox sandbox) {
        long[] right = random.longs(40_000).toArray();
        long[] left = drawnFrom(right, 50_000, random);
        Join allInTheFirst = Join.on(Column.of(left), Column.of(right))
                .partitioned(
                        IntStream.range(0, 33)
                                .map(i -> i == 0 ? 0 : left.length)
                                .toArray(),
                        IntStream.range(0, 33)
                                .map(i -> i == 0 ? 0 : right.length)
                                .toArray())
                .tuning(RIGHT_BUILT.partitioning(PartitionScheme.IMPLICIT))
                .using(sandbox.shrunkWorkspace(2));

        assertThat(Checksum.of(left, right).verify(allInTheFirst).time(JoinPhase.PARTITION))
                .isPositive();
    }

    /** The first consumer to meet the hot key waits for another thread to bring more of it. */
    @ParameterizedTest
    @EnumSource
    void sharesOneHotKeyAmongTheWorkers(JoinAlgorithm algorithm, SplittableRandom random, Sandbox sandbox) {
        for (int buildCopies : new int[] {1, 3000}) {
            int probeCopies = buildCopies == 1 ? 15_000 : 300;
            long[] right = IntStream.range(0, 10_000)
                    .mapToLong(row -> row < buildCopies ? 7 : random.nextLong())
                    .toArray();
            long[] left = IntStream.range(0, 20_000)
                    .mapToLong(_ -> random.nextInt(20_000) < probeCopies ? 7 : right[random.nextInt(3000, 10_000)])
                    .toArray();
            Join join = Join.on(Column.of(left), Column.of(right))
                    .algorithm(algorithm)
                    .tuning(RIGHT_BUILT)
                    .using(sandbox.shrunkWorkspace(2));
            Set<Thread> threads = ConcurrentHashMap.newKeySet();
            CompletableFuture<Boolean> shared =
                    new CompletableFuture<Boolean>().completeOnTimeout(false, 60, TimeUnit.SECONDS);

            join.forEachBatch(batch -> {
                if (IntStream.range(0, batch.size()).anyMatch(i -> left[batch.leftRow(i)] == 7)) {
                    if (threads.add(Thread.currentThread()) && threads.size() > 1) {
                        shared.complete(true);
                    }
                    assertThat(shared.join()).isTrue();
                }
            });

            assertThat(shared).isCompletedWithValue(true);
            Checksum.of(left, right).verify(join);
        }
    }

    @Test
    void hasABloomFilterOnlyWhereFewRowsMatch(SplittableRandom random, Sandbox sandbox) {
        long[] right = random.longs(60_000).toArray();
        long[] many = drawnFrom(right, 200_000, random);
        long[] few = LongStream.of(many)
                .map(key -> random.nextInt(100) == 0 ? key : random.nextLong())
                .toArray();
        Workspace workspace = sandbox.own(sandbox.parallel(2).cacheSizes(16 << 10, 256 << 10));
        Join join = Join.on(Column.of(few), Column.of(right)).using(workspace);
        Checksum expected = Checksum.of(few, right);

        assertThat(Join.on(Column.of(many), Column.of(right)).using(workspace).explain())
                .doesNotContain("bloom");
        assertThat(join.explain()).contains("bloom");
        JoinStatistics filtered = expected.verify(join);
        assertThat(filtered.lookups()).isBetween(expected.rows(), few.length / 10L);
        assertThat(filtered.buildRows()).isEqualTo(right.length);
        assertThat(filtered.buildSide()).isEqualTo(JoinSide.RIGHT);
        assertThat(expected.verify(join.tuning(RIGHT_BUILT.bloomFilter(Switch.OFF)))
                        .lookups())
                .isEqualTo(few.length);
    }

    @Test
    void refusesWhatCannotWorkRatherThanChangeIt() {
        Column dense = Column.of(new long[] {1, 2, 3, 4});
        Column sparse = Column.of(new long[] {1, 1L << 40});
        Join join = Join.on(dense, dense);
        JoinTuning tuning = JoinTuning.defaults();
        Map.of(
                        Join.on(sparse, sparse).tuning(JoinPreset.NOPA.tuning()), "sparse",
                        Join.on(Column.of("a long name", "b"), Column.of("a long name", "b"))
                                        .tuning(JoinPreset.PRA.tuning()),
                                "matched by their hash",
                        join.tuning(JoinPreset.PRA.tuning().radixBits(3)), "has 2 bits",
                        join.tuning(JoinPreset.NOP.tuning()).algorithm(JoinAlgorithm.RADIX_HASH),
                                "partitioning to NONE",
                        join.tuning(tuning.partitioning(PartitionScheme.CHUNKED))
                                        .algorithm(JoinAlgorithm.M_PASS),
                                "algorithm is M_PASS",
                        join.tuning(tuning.table(TableScheme.CUCKOO)).algorithm(JoinAlgorithm.MPSM), "MPSM has none",
                        join.tuning(tuning.partitioning(PartitionScheme.IMPLICIT)), "Join.partitioned",
                        join.tuning(tuning.partitioning(PartitionScheme.SHARED_ONE_SCAN)
                                        .scatter(Scatter.PLAIN)),
                                "always combines",
                        join.tuning(tuning.spill(Switch.ON)), "spillDirectory")
                .forEach((refused, reason) -> assertThatThrownBy(refused::count)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(reason));
    }
}

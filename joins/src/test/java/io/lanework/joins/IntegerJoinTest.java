package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Joins of one int or long key that are large enough for every pass, run and worker, against a {@code HashMap}. */
@OnEveryPath
@RunsOn(KernelGroup.JOINS)
class IntegerJoinTest {
    private static Column column(int width, long[] keys, Memory memory, Sandbox sandbox) {
        MemorySegment values = sandbox.copy(memory, width, keys).asReadOnly();
        return width == Integer.BYTES ? Column.ofInts(values) : Column.ofLongs(values);
    }

    private static long[] byHashMap(long[] left, long[] right) {
        Map<Long, List<Integer>> rows =
                IntStream.range(0, right.length).boxed().collect(Collectors.groupingBy(row -> right[row]));
        return IntStream.range(0, left.length)
                .boxed()
                .flatMapToLong(row ->
                        rows.getOrDefault(left[row], List.of()).stream().mapToLong(other -> ((long) row << 32) | other))
                .toArray();
    }

    private static long[] sortedPairs(Join join) {
        try (JoinResult result = join.run()) {
            return LongStream.range(0, result.size())
                    .map(i -> ((long) result.leftRow(i) << 32) | result.rightRow(i))
                    .sorted()
                    .toArray();
        }
    }

    @ParameterizedTest
    @EnumSource
    void joinsEveryShapeOfKeys(Distribution shape, SplittableRandom random, Sandbox sandbox) {
        for (int width : new int[] {4, 8}) {
            long[] left = shape.keys(width, 20_000, random);
            // A key has at most three copies on the right, which keeps the result small.
            long[] right = LongStream.concat(
                            LongStream.of(left).distinct().filter(key -> random.nextInt(4) > 0),
                            random.ints(3000).asLongStream())
                    .flatMap(key -> LongStream.generate(() -> key).limit(width == 4 ? 1 : random.nextInt(1, 4)))
                    .toArray();
            long[] expected = byHashMap(left, right);
            Join join = Join.on(
                    column(width, left, Memory.forTurn(random.nextInt(3)), sandbox),
                    column(width, right, Memory.forTurn(random.nextInt(3)), sandbox));
            for (JoinAlgorithm algorithm : JoinAlgorithm.values()) {
                for (JoinSide side : JoinSide.values()) {
                    Join way = join.algorithm(algorithm)
                            .tuning(JoinTuning.defaults().buildSide(side))
                            .using(sandbox.shrunkWorkspace(random.nextInt(1, 4)));
                    assertThat(sortedPairs(way)).as(way::explain).isEqualTo(expected);
                    assertThat(way.count()).as(way::explain).isEqualTo(expected.length);
                }
            }
        }
    }

    /** One worker meets too many pairs and stops listing them, while the others meet few. */
    @Test
    void aCountThatChangesItsWayLosesNoRow(Sandbox sandbox) {
        int[] build = IntStream.range(0, 3000).map(row -> row < 2900 ? -1 : row).toArray();
        int[] probe = IntStream.range(0, 40_000)
                .map(row -> row % 10_000 < 12 ? -1 : row % 3000)
                .toArray();
        long expected = IntStream.of(probe)
                .mapToLong(key -> key < 0 ? 2900 : key < 2900 ? 0 : 1)
                .sum();
        Join join = Join.on(Column.of(probe), Column.of(build))
                .algorithm(JoinAlgorithm.NO_PARTITION_HASH)
                .tuning(JoinTuning.defaults().bloomFilter(JoinTuning.Switch.OFF))
                .using(sandbox.shrunkWorkspace(3));
        for (int turn = 0; turn < 200; turn++) {
            assertThat(join.count()).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_PARTITION_HASH", "RADIX_HASH", "M_WAY"})
    @Tag("slow")
    void staysRightOnceCompiledAndAllocatesNothingPerRow(
            JoinAlgorithm algorithm, SplittableRandom random, Sandbox sandbox) {
        for (int width : new int[] {4, 8}) {
            long[] pool = Distribution.UNIFORM.keys(width, 3000, random);
            long[] left =
                    random.ints(30_000, 0, pool.length).mapToLong(i -> pool[i]).toArray();
            long[] right =
                    random.ints(3000, 0, pool.length).mapToLong(i -> pool[i]).toArray();
            Column probe = column(width, left, Memory.NATIVE, sandbox);
            Column build = column(width, right, Memory.NATIVE, sandbox);
            Workspace workspace = sandbox.workspace(1);
            IntFunction<Join> join = rows -> Join.on(probe.slice(0, rows), build)
                    .where(probe.slice(0, rows), Comparison.GREATER_OR_EQUAL, build)
                    .algorithm(algorithm)
                    .using(workspace);

            int[] batches = {0};
            join.apply(left.length).forEachBatch(_ -> batches[0]++);
            VectorPath.warmUpSort(
                    left.length, batches[0], rows -> join.apply(rows).forEachBatch(batch -> {}), PairKernel.DISPATCH);

            assertThat(sortedPairs(join.apply(left.length))).isEqualTo(byHashMap(left, right));
        }
    }

    @ParameterizedTest
    @EnumSource
    void finishesOnAnExecutorThatNeverRunsItsTasks(JoinAlgorithm algorithm, SplittableRandom random, Sandbox sandbox) {
        long[] keys = random.longs(5000).toArray();
        Workspace stalled =
                sandbox.own(Workspace.builder().parallel(task -> {}, 4).cacheSizes(4 << 10, 16 << 10));
        Join join = Join.on(Column.of(keys), Column.of(keys))
                .algorithm(algorithm)
                .order(JoinOrder.KEYS)
                .using(stalled);
        assertThat(Row.stream(join, 1024))
                .extracting(row -> keys[row.right()])
                .isEqualTo(LongStream.of(keys).sorted().boxed().toList());
    }

    /** Every third row of the left side is null and holds any value. The one descent, if there is one, may lie anywhere. */
    @Test
    void skipsTheSortOnlyIfDeclaredSidesDoAscend(SplittableRandom random, Sandbox sandbox) {
        Workspace workspace = sandbox.shrunkWorkspace(2);
        for (int turn = 0; turn < 40; turn++) {
            int width = random.nextBoolean() ? 4 : 8;
            long[] left = random.longs(4096, -2000, 2000).sorted().toArray();
            long[] right = random.longs(4096, -2000, 2000).sorted().toArray();
            boolean ascends = turn % 2 == 0;
            if (!ascends) {
                int descent = turn < 6 ? 512 * (turn + 1) : random.nextInt(1, right.length);
                Arrays.setAll(right, row -> row < descent ? right[row] : right[row] - 100);
            }
            IntStream.range(0, left.length).filter(row -> row % 3 == 0).forEach(row -> left[row] = 9999);
            Memory memory = Memory.forTurn(turn);
            Column withNulls = column(width, left, memory, sandbox)
                    .withValidity(sandbox.bitmap(memory, 0, left.length, row -> row % 3 != 0), 0);
            Join join = Join.on(withNulls, column(width, right, memory, sandbox))
                    .sorted(JoinSide.LEFT)
                    .sorted(JoinSide.RIGHT)
                    .algorithm(JoinAlgorithm.M_WAY)
                    .tuning(JoinTuning.defaults().buildSide(Problem.any(JoinSide.values(), random)))
                    .using(workspace);

            assertThat(sortedPairs(join)).isEqualTo(byHashMap(left, right));
            JoinStatistics statistics = join.forEachBatch(batch -> {});
            assertThat(statistics.time(JoinPhase.SORT).isZero()).isEqualTo(ascends);
        }
    }

    @Test
    void aConsumerMayJoinOnTheSameWorkspace(SplittableRandom random, Sandbox sandbox) {
        Column keys = Column.of(random.longs(3000).toArray());
        Join join = Join.on(keys, keys).using(sandbox.shrunkWorkspace(2));
        LongAdder rows = new LongAdder();
        join.forEachBatch(batch -> {
            assertThat(join.count()).isEqualTo(keys.size());
            IntStream.range(0, batch.size())
                    .filter(i -> batch.leftRow(i) == batch.rightRow(i))
                    .forEach(i -> rows.increment());
        });
        assertThat(rows.sum()).isEqualTo(keys.size());
    }
}

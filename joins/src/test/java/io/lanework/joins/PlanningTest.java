package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.JoinTuning.PredicateOrder;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the planner chooses, as {@code explain()} and the statistics show it. */
@OnEveryPath
@Tag("once")
class PlanningTest {
    private static final int ROWS = 20_000;

    /** Random 64-bit values, so that no two such columns fit in one word. */
    private static Column withDistinct(int distinct, SplittableRandom random) {
        long[] pool = random.longs(distinct).toArray();
        return Column.of(
                IntStream.range(0, ROWS).mapToLong(row -> pool[row % distinct]).toArray());
    }

    private static long candidates(Join join, PredicateOrder order) {
        return join.tuning(JoinTuning.defaults().predicateOrder(order))
                .forEachBatch(batch -> {})
                .candidates();
    }

    @Test
    void matchesOnTheMostSelectiveKeyWhereverItIsNamed(SplittableRandom random) {
        Column weak = withDistinct(500, random);
        Column strong = withDistinct(ROWS, random);
        Join join = Join.on(weak, weak).and(strong, strong);
        assertThat(candidates(join, PredicateOrder.AS_WRITTEN)).isEqualTo(ROWS / 500 * ROWS);
        assertThat(candidates(join, PredicateOrder.BY_SELECTIVITY)).isEqualTo(ROWS);
        assertThat(candidates(join, PredicateOrder.AUTO)).isEqualTo(ROWS);
        assertThat(join.tuning(JoinTuning.defaults().predicateOrder(PredicateOrder.BY_SELECTIVITY))
                        .explain())
                .containsPattern("match +key 2 .*\\(sampled\\)\n +filter +key 1 .*selectivity 0.00[12]");
    }

    @Test
    void hashesKeysTogetherIfNoneSufficesAndPacksThemIfTheyFit(SplittableRandom random) {
        Column first = withDistinct(199, random);
        Column second = withDistinct(211, random);
        Join join = Join.on(first, first).and(second, second);
        assertThat(join.explain()).contains("inline in 128 bits").doesNotContain("filter");
        assertThat(join.algorithm(JoinAlgorithm.RADIX_HASH).explain())
                .contains("hashed to 64 bits", "key 1, to confirm");
        assertThat(candidates(join, PredicateOrder.AUTO)).isEqualTo(ROWS);

        Column small = Column.of(random.longs(ROWS, -1000, 1000).toArray());
        assertThat(Join.on(small, small).and(small, small).explain())
                .contains("packed into 32 bits")
                .doesNotContain("filter");
    }

    @Test
    void filtersInAscendingSelectivityAndTakesTheCallersEstimates(SplittableRandom random) {
        Column key = withDistinct(ROWS, random);
        Column value = withDistinct(10, random);
        Join join = Join.on(key, key).where(value, Comparison.NOT_EQUAL, value).where(value, Comparison.LESS, value);
        assertThat(join.explain()).containsSubsequence("residual 2", "residual 1");
        assertThat(join.tuning(JoinTuning.defaults().predicateOrder(PredicateOrder.AS_WRITTEN))
                        .explain())
                .containsSubsequence("residual 1", "residual 2");
        assertThat(join.where(Residual.of("100% mine", (pairs, keep) -> {}).selectivity(0.001))
                        .explain())
                .containsSubsequence("residual 3 (100% mine), selectivity 0.0010 (given)", "residual 2", "residual 1");
    }

    @Test
    void dropsDuplicatesOnlyIfAFifthOfTheFirstRowsAreAndNoResidualNeedsThem() {
        Column probe = Column.of(IntStream.range(0, ROWS).toArray());
        IntFunction<Join> oneInEvery = n -> Join.on(
                        probe,
                        Column.of(IntStream.range(0, ROWS)
                                .map(row -> row - row / n)
                                .toArray()))
                .kind(JoinKind.LEFT_SEMI)
                .algorithm(JoinAlgorithm.RADIX_HASH);
        assertThat(oneInEvery.apply(4).explain()).contains("dropped: 25%", "with no row lists");
        assertThat(oneInEvery.apply(4).forEachBatch(batch -> {}).buildRows()).isEqualTo(15_001);
        assertThat(oneInEvery.apply(10).explain()).contains("kept: 10%", "20,000 rows, with no row lists");
        assertThat(oneInEvery.apply(4).where(probe, Comparison.LESS, probe).explain())
                .doesNotContain("duplicates", "no row lists");
    }

    @Test
    void partitionsOnceTheTableOutgrowsTheCaches(SplittableRandom random, Sandbox sandbox) {
        Column keys = withDistinct(ROWS, random);
        Join join = Join.on(keys, keys);
        assertThat(join.forEachBatch(batch -> {}).algorithm()).isEqualTo(JoinAlgorithm.NO_PARTITION_HASH);

        JoinStatistics shrunk = join.using(sandbox.shrunkWorkspace(1)).forEachBatch(batch -> {});
        assertThat(shrunk.algorithm()).isEqualTo(JoinAlgorithm.RADIX_HASH);
        assertThat(shrunk.time(JoinPhase.PARTITION)).isPositive();
        assertThat(shrunk.time(JoinPhase.SORT)).isZero();
        assertThat(join.using(sandbox.shrunkWorkspace(1)).explain()).containsPattern("passes: [2-9]");
    }

    @Test
    void followsWhatTheSampleShows(SplittableRandom random, Sandbox sandbox) {
        long[] keys = random.longs(ROWS).toArray();
        Column build = Column.of(keys);
        Column sorted = Column.of(LongStream.of(keys).sorted().toArray());
        Column hot = Column.of(
                random.ints(10 * ROWS, 0, 5).mapToLong(row -> keys[row]).toArray());
        Column dense = Column.of(random.ints(ROWS, 0, ROWS).toArray());
        Workspace workspace = sandbox.shrunkWorkspace(2);

        assertThat(Join.on(sorted, sorted).using(workspace).explain()).contains("M_WAY: both sides seem sorted");
        assertThat(Join.on(hot, build).using(workspace).explain())
                .contains("NO_PARTITION_HASH", "100% of the probe keys are hot");
        assertThat(Join.on(dense, dense).using(workspace).explain()).contains("ARRAY");
        assertThat(Join.on(build, withDistinct(9, random)).using(workspace).explain())
                .contains("NO_PARTITION_HASH", "about 9 distinct");
    }

    /** The probe keys reach past the build keys at both ends. */
    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -ROWS / 2, Long.MAX_VALUE - ROWS - 20})
    void aRadixJoinLeavesSortedDenseKeysWhereTheyLie(long least, Sandbox sandbox) {
        long[] probe = LongStream.range(least, least + ROWS + 20).toArray();
        long[] build = Arrays.copyOfRange(probe, 10, ROWS + 10);
        Join join = Join.on(Column.of(probe), Column.of(build))
                .algorithm(JoinAlgorithm.RADIX_HASH)
                .using(sandbox.shrunkWorkspace(2));
        JoinStatistics sorted = join.forEachBatch(batch -> {});
        assertThat(sorted.rows()).isEqualTo(ROWS);

        probe[ROWS + 19] = build[0]; // now only the build side stays
        JoinStatistics mixed = join.forEachBatch(batch -> {});
        assertThat(mixed.rows()).isEqualTo(ROWS + 1);
        if (least < 0) {
            assertThat(sorted.peakBytes()).isLessThan(mixed.peakBytes() - 8L * ROWS);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"M_WAY", "M_PASS", "MPSM"})
    void aForcedMergeJoinNeitherMovesNorSortsSortedSides(
            JoinAlgorithm algorithm, SplittableRandom random, Sandbox sandbox) {
        long[] keys = random.longs(ROWS).sorted().toArray();
        Join join =
                Join.on(Column.of(keys), Column.of(keys)).algorithm(algorithm).using(sandbox.shrunkWorkspace(2));
        JoinStatistics sorted = join.forEachBatch(batch -> {});
        assertThat(sorted.rows()).isEqualTo(ROWS);
        assertThat(sorted.time(JoinPhase.SORT)).isZero();

        keys[ROWS - 1] = keys[0]; // only the last row gives the disorder away
        JoinStatistics nearly = join.forEachBatch(batch -> {});
        assertThat(nearly.rows()).isEqualTo(ROWS + 2);
        assertThat(nearly.time(JoinPhase.SORT)).isPositive();
    }

    @Test
    void doesNotMergeRowsThatAscendOnlyByTheirFirstKey(SplittableRandom random, Sandbox sandbox) {
        Column tickets = Column.of(IntStream.range(0, ROWS).map(row -> row / 10).toArray());
        Column items = Column.of(random.ints(ROWS).toArray());
        Join join = Join.on(tickets, tickets).and(items, items).using(sandbox.shrunkWorkspace(2));
        assertThat(join.explain()).contains("RADIX_HASH");
    }

    @Test
    void keepsTheProbeSideInOrderForItsFilters(SplittableRandom random, Sandbox sandbox) {
        Column keys = Column.of(random.longs(ROWS).toArray());
        Join join = Join.on(keys, keys).using(sandbox.shrunkWorkspace(2));
        assertThat(join.explain()).contains("RADIX_HASH");
        assertThat(join.where(keys, Comparison.LESS, keys).explain()).contains("NO_PARTITION_HASH: the filters");
    }

    @Test
    void takesAnOrderFromTheAlgorithmWhereItCan(SplittableRandom random) {
        Column keys = withDistinct(ROWS, random);
        Join join = Join.on(keys, keys);
        assertThat(join.order(JoinOrder.KEYS).explain()).contains("M_WAY", "as the rows come");
        assertThat(join.order(JoinOrder.LEFT_ROWS).explain()).contains("NO_PARTITION_HASH", "as the rows come");
        assertThat(join.order(JoinOrder.LEFT_ROWS)
                        .algorithm(JoinAlgorithm.M_WAY)
                        .explain())
                .contains("by sorting the result");
    }
}

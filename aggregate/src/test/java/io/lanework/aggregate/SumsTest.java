package io.lanework.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sums and averages against exact arithmetic, by every way that states are merged. */
@OnEveryPath
@Tag("once")
class SumsTest {
    /** One table, several that are merged, partitions, and partitions in files. */
    private static List<Workspace> ways(Sandbox sandbox, Path directory) {
        return List.of(
                Workspace.temporary(),
                sandbox.workspace(3),
                sandbox.shrunkWorkspace(3),
                sandbox.crowdedWorkspace(),
                sandbox.own(sandbox.parallel(2).memoryLimit(4 << 20).spillDirectory(directory)));
    }

    private static Map<Object, Object> byKey(GroupBy groupBy) {
        Map<Object, Object> values = new HashMap<>();
        try (GroupResult groups = groupBy.run()) {
            IntStream.range(0, groups.size())
                    .forEach(row -> values.put(
                            groups.column(0).get(row), groups.column(1).get(row)));
        }
        return values;
    }

    @Test
    void sumsPricesToTheCent(Sandbox sandbox) {
        double[] prices = {1999.99, 12499.10, 7250.35, 9999.95};
        double[] all = IntStream.range(0, 4_000_000)
                .mapToDouble(row -> prices[row % 4])
                .toArray();
        try (GroupResult total = GroupBy.on()
                .sum(Column.of(all))
                .average(Column.of(all))
                .using(sandbox.workspace(2))
                .run()) {
            assertThat(total.column(0).get(0))
                    .isEqualTo(DoubleStream.of(all).sum())
                    .isEqualTo(31749390000.00);
            assertThat(total.column(1).get(0))
                    .isEqualTo(DoubleStream.of(all).average().orElseThrow());
        }
    }

    /** Each large value comes with its negative, so that a plain sum keeps nothing of the small ones. */
    @ParameterizedTest
    @ValueSource(ints = {3, 300, 30_000})
    void losesNoSmallValueBesideLargeOnes(
            int groups, SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        int third = 40_000;
        int[] keys = new int[3 * third];
        float[] floats = new float[keys.length];
        Map<Object, Object> expected = new HashMap<>();
        for (int i = 0; i < third; i++) {
            keys[i] = keys[third + i] = keys[2 * third + i] = random.nextInt(groups) * 7919;
            floats[i] = (float) random.nextDouble(1e17, 1e18);
            floats[third + i] = random.nextInt(-1000, 1000) / 8f;
            floats[2 * third + i] = -floats[i];
            expected.merge(keys[i], (double) floats[third + i] + 0.0, (a, b) -> (Double) a + (Double) b);
        }
        double[] doubles =
                IntStream.range(0, keys.length).mapToDouble(row -> floats[row]).toArray();
        for (Workspace workspace : ways(sandbox, directory)) {
            for (Column values : List.of(Column.of(floats), Column.of(doubles))) {
                assertThat(byKey(GroupBy.on(Column.of(keys)).sum(values).using(workspace)))
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void treatsInfinitiesAndNanAsDoubleStreamDoes(Sandbox sandbox) {
        double max = Double.MAX_VALUE;
        double[] edges = {
            Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN, max, -max, -0.0, 1, Double.MIN_VALUE
        };
        Workspace workspace = sandbox.workspace(2);
        for (double a : edges) {
            for (double b : edges) {
                Column both = Column.of(new double[] {a, b});
                try (GroupResult whole = GroupBy.on().sum(both).average(both).run();
                        Aggregation apart =
                                GroupBy.on().sum(both).using(workspace).open()) {
                    apart.add(0, both.slice(0, 1));
                    apart.add(1, both.slice(1, 1));
                    Double sum = DoubleStream.of(a, b).sum();
                    assertThat(whole.column(0).get(0)).as("%s + %s", a, b).isEqualTo(sum);
                    assertThat(whole.column(1).get(0))
                            .isEqualTo((Object) DoubleStream.of(a, b).average().orElseThrow());
                    apart.finish(groups -> assertThat(groups.column(0).get(0)).isEqualTo(sum));
                }
            }
        }
    }

    private static Column int128s(List<BigInteger> values) {
        return Column.ofInt128s(MemorySegment.ofArray(values.stream()
                .flatMapToLong(value ->
                        LongStream.of(value.longValue(), value.shiftRight(64).longValue()))
                .toArray()));
    }

    @Test
    void averagesValuesWhoseSumOutgrows128Bits() {
        Column values = int128s(Stream.of("0.5e38", "0.75e38", "0.625e38")
                .map(text -> new BigDecimal(text).toBigInteger())
                .toList());
        try (GroupResult mean = GroupBy.on().average(values).run()) {
            assertThat((Double) mean.column(0).get(0))
                    .isCloseTo(0.625e38, org.assertj.core.data.Percentage.withPercentage(1e-13));
        }
        assertThatThrownBy(GroupBy.on().count().sum(values)::run)
                .isInstanceOf(ArithmeticException.class)
                .hasMessageContainingAll("output column 1", "1875" + "0".repeat(35), "128 bits");
    }

    /** All large values come before their negatives, so the partial sums are far beyond 128 bits. */
    @ParameterizedTest
    @ValueSource(ints = {3, 9000})
    void needsOnlyTheTotalToFit(int groups, SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        int half = 30_000;
        int[] keys = new int[2 * half];
        BigInteger[] values = new BigInteger[keys.length];
        Map<Object, Object> expected = new HashMap<>();
        for (int i = 0; i < half; i++) {
            keys[i] = keys[half + i] = random.nextInt(groups);
            BigInteger rest = BigInteger.valueOf(random.nextLong()).shiftLeft(random.nextInt(40));
            values[i] = BigInteger.valueOf(random.nextLong(1L << 61, 1L << 62) * (keys[i] % 2 == 0 ? 1 : -1))
                    .shiftLeft(64)
                    .add(rest);
            values[half + i] = rest.shiftLeft(1).subtract(values[i]);
            expected.merge(keys[i], values[i].add(values[half + i]), (a, b) -> ((BigInteger) a).add((BigInteger) b));
        }
        for (Workspace workspace : ways(sandbox, directory)) {
            assertThat(byKey(GroupBy.on(Column.of(keys))
                            .sum(int128s(List.of(values)))
                            .using(workspace)))
                    .isEqualTo(expected);
        }
    }
}

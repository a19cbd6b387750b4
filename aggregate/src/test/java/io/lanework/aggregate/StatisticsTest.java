package io.lanework.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Distinct counts, moments and quantiles, against DuckDB and exact arithmetic. */
@OnEveryPath
@RunsOn({KernelGroup.AGGREGATES, KernelGroup.SORTS})
class StatisticsTest {
    private static Oracle oracle;

    @BeforeAll
    static void open() throws SQLException {
        oracle = new Oracle();
    }

    @AfterAll
    static void close() throws SQLException {
        oracle.close();
    }

    /** An aggregate of the columns x and y, and those that a batch brings for it. */
    private record Aggregate(String sql, UnaryOperator<GroupBy> function, List<Column> inputs) {
        Aggregate(String sql, UnaryOperator<GroupBy> function, Column... inputs) {
            this(sql, function, List.of(inputs));
        }
    }

    private static List<Aggregate> aggregates(Column x, Column y, Column condition) {
        List<Aggregate> all = new ArrayList<>(List.of(
                new Aggregate("count(DISTINCT c1)", by -> by.countDistinct(x), x),
                new Aggregate(
                        "count(DISTINCT c1) FILTER (c3)",
                        by -> by.countDistinct(x).filter(condition),
                        x,
                        condition),
                new Aggregate("sum(c3)", by -> by.sum(condition), condition)));
        if (x.type() != ColumnType.BINARY && x.type() != ColumnType.BOOLEAN) {
            all.addAll(List.of(
                    new Aggregate("var_samp(x)", by -> by.variance(x), x),
                    new Aggregate("var_pop(x)", by -> by.populationVariance(x), x),
                    new Aggregate(
                            "stddev_samp(x) FILTER (c3)",
                            by -> by.standardDeviation(x).filter(condition),
                            x,
                            condition),
                    new Aggregate("stddev_pop(x)", by -> by.populationStandardDeviation(x), x),
                    new Aggregate("covar_samp(x, c2)", by -> by.covariance(x, y), x, y),
                    new Aggregate("covar_pop(x, c2)", by -> by.populationCovariance(x, y), x, y),
                    new Aggregate("nullif(corr(x, c2), 'NaN')", by -> by.correlation(x, y), x, y),
                    new Aggregate("median(x)", by -> by.median(x), x),
                    new Aggregate("quantile_cont(x, 0)", by -> by.quantile(x, 0), x),
                    new Aggregate("quantile_cont(x, 1)", by -> by.quantile(x, 1), x),
                    new Aggregate(
                            "quantile_cont(x, 0.9) FILTER (c3)",
                            by -> by.quantile(x, 0.9).filter(condition),
                            x,
                            condition)));
        }
        return all;
    }

    /** DuckDB refuses infinities, and is less exact far from zero. */
    private static Values tame(Values values) {
        return new Values(
                values.type(),
                values.rows().stream()
                        .map(value -> switch (value) {
                            case Float x -> (Object) (float) (Float.hashCode(x) % 1001 / 8.0);
                            case Double x -> (Object) (Double.hashCode(x) % 1001 / 8.0);
                            case BigInteger x -> BigInteger.valueOf(x.hashCode() % 1001);
                            case Long x -> (Object) (x % 1001);
                            case null, default -> value;
                        })
                        .toList());
    }

    /** Runs a grouping on whole columns, in little memory, and from batches. */
    private static void forEachWay(
            GroupBy groupBy, List<Column> inputs, Sandbox sandbox, Path spill, Consumer<GroupResult> check) {
        for (Workspace workspace : List.of(
                sandbox.changingOver(sandbox.shrunkWorkspace(3)),
                sandbox.crowdedWorkspace(),
                sandbox.own(sandbox.parallel(2).memoryLimit(6 << 20).spillDirectory(spill)))) {
            try (GroupResult groups = groupBy.using(workspace).run()) {
                check.accept(groups);
            }
        }
        try (Aggregation aggregation = groupBy.using(sandbox.shrunkWorkspace(3)).open()) {
            Batch all = Batch.of(inputs);
            for (int row = 0; row < all.size(); row += 777) {
                aggregation.add(row % 4 % 3, all.slice(row, Math.min(777, all.size() - row)));
            }
            try (GroupResult groups = aggregation.finish()) {
                check.accept(groups);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    @Tag("once")
    void agreesWithDuckDb(ColumnType type, SplittableRandom random, Sandbox sandbox, @TempDir Path spill)
            throws SQLException {
        for (int[] shape : new int[][] {{0, 0}, {3000, 0}, {40, 20}, {4000, 5}, {5000, 1500}}) {
            int rows = shape[0];
            List<Values> table = List.of(
                    Values.random(ColumnType.INT, rows, Math.max(1, shape[1]), random),
                    tame(Values.random(type, rows, random.nextBoolean() ? 4 : 2000, random)),
                    tame(Values.random(random.nextBoolean() ? ColumnType.INT : ColumnType.DOUBLE, rows, 50, random)),
                    Values.random(ColumnType.BOOLEAN, rows, 9, random));
            oracle.load(table);
            List<Column> columns = table.stream()
                    .map(values -> values.toAnyColumn(sandbox, random))
                    .toList();
            List<Column> inputs = new ArrayList<>(columns.subList(0, shape[1] > 0 ? 1 : 0));
            int keys = inputs.size();
            GroupBy groupBy = GroupBy.on(inputs.toArray(Column[]::new));
            StringJoiner sql =
                    new StringJoiner(", ", keys > 0 ? "SELECT c0, " : "SELECT 0::BIGINT, ", " FROM t GROUP BY ALL");
            List<Aggregate> aggregates = aggregates(columns.get(1), columns.get(2), columns.get(3));
            for (Aggregate aggregate : aggregates) {
                groupBy = aggregate.function.apply(groupBy);
                inputs.addAll(aggregate.inputs);
                sql.add(aggregate.sql.replace("(x", "(c1::DOUBLE"));
            }
            Map<Object, List<Object>> expected = new HashMap<>();
            oracle.rows(sql.toString()).forEach(row -> expected.put(row.getFirst(), row));
            forEachWay(groupBy, inputs, sandbox, spill, groups -> {
                assertThat(groups.size()).isEqualTo(expected.size());
                for (int row = 0; row < groups.size(); row++) {
                    List<Object> wanted = expected.get(
                            keys == 0
                                    ? (Long) 0L
                                    : groups.column(0).isNull(row)
                                            ? null
                                            : (Long) groups.column(0).getLong(row));
                    for (int i = 0; i < aggregates.size(); i++) {
                        assertClose(
                                aggregates.get(i).sql, groups.column(keys + i).get(row), wanted.get(1 + i), 1e-9);
                    }
                }
            });
        }
    }

    private static void assertClose(String what, Object found, Object expected, double tolerance) {
        boolean agree = (found instanceof Number x && expected instanceof Number y)
                ? Math.abs(x.doubleValue() - y.doubleValue()) <= tolerance * Math.max(1, Math.abs(y.doubleValue()))
                : found == null && expected == null;
        if (!agree) {
            throw new AssertionError(what + " is " + found + ", and not " + expected);
        }
    }

    /** Zeros and NaNs of several kinds, and 128-bit values that differ in one half only. */
    @ParameterizedTest
    @EnumSource
    @Tag("once")
    void countsValuesAsKeysAreCompared(ColumnType type, SplittableRandom random, Sandbox sandbox, @TempDir Path spill) {
        Values values = Values.random(type, 4000, 1500, random);
        Set<Object> distinct = new TreeSet<>(Values::compare);
        values.rows().stream().filter(Objects::nonNull).forEach(distinct::add);
        Column column = values.toAnyColumn(sandbox, random);
        forEachWay(
                GroupBy.on().countDistinct(column),
                List.of(column),
                sandbox,
                spill,
                groups -> assertThat(groups.column(0).getLong(0)).isEqualTo(distinct.size()));
    }

    /** The squares of these values have some 100 bits, and their variance 7. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3, 1100})
    @Tag("once")
    void losesNoDigitFarFromZero(int groupCount, SplittableRandom random, Sandbox sandbox, @TempDir Path spill) {
        int[] keys = IntStream.range(0, 9000).map(row -> row % groupCount).toArray();
        long[] x = random.longs(keys.length, 1L << 50, (1L << 50) + 40).toArray();
        long[] y = LongStream.of(x).map(value -> random.nextInt(30) - value).toArray();
        List<Column> inputs = List.of(Column.of(keys), Column.of(x), Column.of(x), Column.of(y));
        GroupBy groupBy = GroupBy.on(inputs.get(0)).variance(inputs.get(1)).covariance(inputs.get(2), inputs.get(3));
        forEachWay(groupBy, inputs, sandbox, spill, groups -> {
            for (int row = 0; row < groups.size(); row++) {
                int key = (int) groups.column(0).getLong(row);
                assertClose("variance", groups.column(1).get(row), exactCovariance(x, x, key, groupCount), 1e-12);
                assertClose("covariance", groups.column(2).get(row), exactCovariance(x, y, key, groupCount), 1e-12);
            }
        });
    }

    private static double exactCovariance(long[] x, long[] y, int first, int step) {
        BigInteger sumX = BigInteger.ZERO;
        BigInteger sumY = BigInteger.ZERO;
        BigInteger products = BigInteger.ZERO;
        long n = 0;
        for (int row = first; row < x.length; row += step, n++) {
            sumX = sumX.add(BigInteger.valueOf(x[row]));
            sumY = sumY.add(BigInteger.valueOf(y[row]));
            products = products.add(BigInteger.valueOf(x[row]).multiply(BigInteger.valueOf(y[row])));
        }
        return products.multiply(BigInteger.valueOf(n))
                        .subtract(sumX.multiply(sumY))
                        .doubleValue()
                / (double) (n * (n - 1));
    }

    /** The first few quantiles are selected, and the others read from the sorted values. */
    @ParameterizedTest
    @EnumSource
    void findsManyQuantilesAmongAnyValues(Distribution shape, SplittableRandom random, Sandbox sandbox) {
        long[] values = shape.keys(Integer.BYTES, 2 + 2 * random.nextInt(10_000), random);
        Column column = Column.of(values);
        double[] fractions = random.doubles(8).toArray();
        GroupBy groupBy = GroupBy.on();
        for (double fraction : fractions) {
            groupBy = groupBy.quantile(column, fraction);
        }
        long[] sorted = LongStream.of(values).sorted().toArray();
        try (GroupResult groups =
                groupBy.using(sandbox.changingOver(sandbox.workspace(1))).run()) {
            for (int i = 0; i < fractions.length; i++) {
                double position = fractions[i] * (sorted.length - 1);
                long below = sorted[(int) position];
                long gap = sorted[(int) position + 1] - below;
                assertThat(groups.column(i).getDouble(0))
                        .isCloseTo((double) below + position % 1 * (double) gap, Offset.offset(1e-5));
            }
        }
    }

    @Test
    void treatsInfinitiesAlikeWhereverTheyCome() {
        double inf = Double.POSITIVE_INFINITY;
        Column keys = Column.of(new int[] {0, 1, 0, 1, 0, 1, 2, 2, 3, 3, 3});
        Column x = Column.of(new double[] {inf, 1, 1, 2, 2, inf, 1.7e308, 1.5e308, Double.NaN, -0.5, -3});
        try (GroupResult groups =
                GroupBy.on(keys).variance(x).median(x).quantile(x, 0.75).run()) {
            assertThat(IntStream.range(0, groups.size())
                            .mapToObj(row -> groups.columns().stream()
                                    .map(column -> column.get(row))
                                    .toList()
                                    .toString()))
                    .containsExactlyInAnyOrder(
                            "[0, NaN, 2.0, Infinity]",
                            "[1, NaN, 2.0, Infinity]",
                            List.of(2, inf, 0.85e308 + 0.75e308, 0.25 * 1.5e308 + 0.75 * 1.7e308)
                                    .toString(),
                            "[3, NaN, -0.5, NaN]");
        }
    }

    @Test
    void aCorrelationWhoseSquaresOverflowIsNotZero() {
        Column huge = Column.of(new double[] {1e200, 2e200, 3e200});
        try (GroupResult groups =
                GroupBy.on().correlation(huge, Column.of(new int[] {1, 2, 3})).run()) {
            assertThat(groups.column(0).getDouble(0)).isNaN();
        }
    }

    @Test
    void refusesWhatHasNoStatistic() {
        Column numbers = Column.of(new int[1]);
        for (double fraction : new double[] {-0.1, 50, Double.NaN}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> GroupBy.on().quantile(numbers, fraction))
                    .withMessageContaining("from 0 to 1");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GroupBy.on().correlation(numbers, Column.of("a")))
                .withMessageContaining("BINARY");
    }

    /** The values are several times the limit. The first group has half of them or all, and so cannot be split to fit. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 50, 100_000})
    @Tag("slow")
    @Tag("once")
    void spillsValuesThatDoNotFit(int groupCount, SplittableRandom random, Sandbox sandbox, @TempDir Path spill) {
        int[] keys = random.ints(1_500_000, -groupCount, Math.max(1, groupCount))
                .map(key -> Math.max(0, key))
                .toArray();
        int[] values = random.ints(keys.length, 0, 3_000_000).toArray();
        Column numbers = Column.of(values);
        Column strings = Column.of(
                IntStream.of(values).mapToObj(value -> "value " + value).toArray(String[]::new));
        long[] sorted = IntStream.range(0, keys.length)
                .mapToLong(row -> ((long) keys[row] << 32) + values[row])
                .sorted()
                .toArray();
        Map<Long, List<Integer>> expected = LongStream.of(sorted)
                .boxed()
                .collect(Collectors.groupingBy(
                        pair -> pair >> 32, Collectors.mapping(Long::intValue, Collectors.toList())));
        GroupBy groupBy = (groupCount == 0 ? GroupBy.on() : GroupBy.on(Column.of(keys)))
                .median(numbers)
                .countDistinct(numbers)
                .countDistinct(strings);
        try (GroupResult groups = groupBy.using(
                        sandbox.own(sandbox.parallel(2).memoryLimit(8 << 20).spillDirectory(spill)))
                .run()) {
            assertThat(groups.size()).isEqualTo(expected.size());
            List<Column> results = groups.columns().reversed();
            for (int row = 0; row < groups.size(); row++) {
                List<Integer> group =
                        expected.get(groupCount == 0 ? 0 : groups.column(0).getLong(row));
                assertClose(
                        "median",
                        results.get(2).get(row),
                        (group.get((group.size() - 1) / 2) + group.get(group.size() / 2)) / 2.0,
                        0);
                assertClose(
                        "distinct ints",
                        results.get(1).get(row),
                        Set.copyOf(group).size(),
                        0);
                assertClose(
                        "distinct strings",
                        results.get(0).get(row),
                        results.get(1).get(row),
                        0);
            }
        }
    }

    /** With small caches the values go to a log, and otherwise they stay in a hash table. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("once")
    void keepsOnlyDistinctValues(boolean smallCaches, SplittableRandom random, Sandbox sandbox) {
        Column keys = Column.of(random.ints(500_000, 0, 10).toArray());
        Column values = Column.of(random.longs(keys.size(), 0, 100).toArray());
        Workspace workspace = smallCaches ? sandbox.shrunkWorkspace(1) : sandbox.workspace(1);
        GroupBy.on(keys)
                .countDistinct(values)
                .using(workspace)
                .forEachBatch(groups -> assertThat(groups.column(1).getLong(0)).isEqualTo(100));
        assertThat(workspace.peakBytes()).as("a quarter of the values").isLessThan(2L * keys.size());
    }

    @Test
    void roundsAWideIntegerToTheNearestDouble(SplittableRandom random) {
        Arithmetic math = Arithmetic.into(Arena.ofAuto());
        Column rows = Column.of(IntStream.range(0, 500).toArray());
        Column wide = math.wideMultiply(
                Column.of(random.longs(500).toArray()),
                Column.of(random.longs(500)
                        .map(factor -> factor >> random.nextInt(64))
                        .toArray()));
        try (GroupResult groups = GroupBy.on(rows).median(wide).run()) {
            assertThat(groups.size()).isEqualTo(500);
            for (int group = 0; group < 500; group++) {
                assertThat(groups.column(1).get(group))
                        .isEqualTo(((BigInteger) wide.get((int) groups.column(0).getLong(group))).doubleValue());
            }
        }
    }
}

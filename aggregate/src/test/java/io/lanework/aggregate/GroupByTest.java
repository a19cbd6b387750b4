package io.lanework.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.aggregate.internal.function.FewGroups;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.jit.KernelDispatch;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random groupings against DuckDB, by every way that rows can take. */
@OnEveryPath
@RunsOn({KernelGroup.AGGREGATES, KernelGroup.SORTS})
class GroupByTest {
    /** The number of rows of the input that is sorted by its first key. */
    private static final int SORTED = 9001;

    private static Oracle oracle;

    @BeforeAll
    static void open() throws SQLException {
        oracle = new Oracle();
    }

    @AfterAll
    static void close() throws SQLException {
        oracle.close();
    }

    private record Aggregate(String sql, BiFunction<GroupBy, Column, GroupBy> function) {}

    private static List<Aggregate> aggregatesOf(ColumnType type) {
        List<Aggregate> all = new ArrayList<>(List.of(
                new Aggregate("count(#)", GroupBy::count),
                new Aggregate("min(#)", GroupBy::min),
                new Aggregate("max(#)", GroupBy::max)));
        if (type != ColumnType.BINARY && type != ColumnType.BOOLEAN) {
            all.add(new Aggregate("sum(#)", type == ColumnType.LONG ? GroupBy::wideSum : GroupBy::sum));
            all.add(new Aggregate("(sum(#))::DOUBLE / count(#)", GroupBy::average));
        }
        return all;
    }

    /** Keeps sums of floats independent of their order, and those of 128 bits in range. */
    private static Values summable(Values values) {
        return new Values(
                values.type(),
                values.rows().stream()
                        .map(value -> switch (value) {
                            case Float x when Float.isFinite(x) -> (Object) (float) Math.rint(x % 1000);
                            case Double x when Double.isFinite(x) -> (Object) Math.rint(x % 1000);
                            case BigInteger x -> x.shiftRight(20);
                            case null, default -> value;
                        })
                        .toList());
    }

    /** Other values take the place of the nulls. */
    private static Values sorted(Values values, SplittableRandom random) {
        Object any = Values.pool(values.type(), 1, random).getFirst();
        List<Object> rows = values.rows().stream()
                .map(value -> value == null ? any : value)
                .sorted(Values::compare)
                .toList();
        return new Values(values.type(), random.nextBoolean() ? rows : rows.reversed());
    }

    /** DuckDB may return either zero for a key or an extreme. */
    private static List<String> text(Stream<List<Object>> rows) {
        return rows.map(row -> row.stream()
                        .map(value -> value instanceof Float || value instanceof Double
                                ? String.valueOf((float) ((Number) value).doubleValue() + 0f)
                                : Values.text(value))
                        .toList()
                        .toString())
                .sorted()
                .toList();
    }

    private static Stream<List<Object>> rows(int size, int columns, IntFunction<Column> column) {
        List<Column> all = IntStream.range(0, columns).mapToObj(column).toList();
        return IntStream.range(0, size)
                .mapToObj(row -> all.stream().map(each -> each.get(row)).toList());
    }

    @ParameterizedTest
    @EnumSource
    void groupsAsDuckDbDoes(ColumnType firstKey, SplittableRandom random, Sandbox sandbox, @TempDir Path spill)
            throws SQLException {
        ColumnType[] types = ColumnType.values();
        for (int[] shape : new int[][] {{0, 1}, {70, 9}, {5000, 3}, {5000, 25}, {9000, 6000}, {SORTED, 6000}}) {
            int keyCount = shape[0] >= 9000 ? random.nextInt(1, 3) : random.nextInt(4);
            List<Values> values = new ArrayList<>();
            for (int i = 0; i < keyCount + 2; i++) {
                Values column = Values.random(
                        i == 0 ? firstKey : types[random.nextInt(types.length)],
                        shape[0],
                        i < keyCount ? shape[1] : 50,
                        random);
                values.add(
                        i >= keyCount
                                ? summable(column)
                                : i == 0 && shape[0] == SORTED ? sorted(column, random) : column);
            }
            values.add(condition(shape[0], random.nextBoolean() ? 0.9 : 0.3, random));
            double kept = new double[] {1, 1, 0.95, 0.1}[random.nextInt(4)];
            Values condition = condition(shape[0], kept, random);
            oracle.load(Stream.concat(values.stream(), Stream.of(condition)).toList());

            List<Column> columns = values.stream()
                    .map(each -> each.toAnyColumn(sandbox, random))
                    .toList();
            List<Column> inBatches = new ArrayList<>(columns.subList(0, keyCount));
            GroupBy groupBy = GroupBy.on(inBatches.toArray(Column[]::new)).count();
            List<String> select = new ArrayList<>(
                    IntStream.range(0, keyCount).mapToObj(i -> "c" + i).toList());
            select.add("count(*)");
            for (int i = keyCount; i < keyCount + 2; i++) {
                for (Aggregate aggregate : aggregatesOf(values.get(i).type())) {
                    groupBy = aggregate.function.apply(groupBy, columns.get(i));
                    inBatches.add(columns.get(i));
                    String sql = aggregate.sql.replace("#", "c" + i);
                    if (random.nextInt(3) == 0) {
                        groupBy = groupBy.filter(columns.getLast());
                        inBatches.add(columns.getLast());
                        sql = sql.replace("(c" + i + ")", "(c" + i + ") FILTER (c" + (columns.size() - 1) + ")");
                    }
                    select.add(sql);
                }
            }
            List<String> expected = text(oracle
                    .rows("SELECT " + String.join(", ", select) + " FROM t WHERE c" + values.size() + " GROUP BY ALL")
                    .stream());
            Column wanted = condition.toAnyColumn(sandbox, random);
            GroupBy whole = kept < 1 ? groupBy.restrict(wanted) : groupBy;

            try (GroupResult groups = whole.using(
                            random.nextInt(3) == 0
                                    ? sandbox.crowdedWorkspace()
                                    : sandbox.changingOver(sandbox.shrunkWorkspace(3)))
                    .run()) {
                assertThat(text(rows(groups.size(), select.size(), groups::column)))
                        .as("%s", whole)
                        .isEqualTo(expected);
            }
            List<List<Object>> delivered = Collections.synchronizedList(new ArrayList<>());
            Workspace limited =
                    sandbox.own(sandbox.parallel(2).memoryLimit(5 << 20).spillDirectory(spill));
            whole.using(random.nextBoolean() ? limited : Workspace.temporary())
                    .forEachBatch(batch -> delivered.addAll(
                            rows(batch.size(), select.size(), batch::column).toList()));
            assertThat(text(delivered.stream())).as("%s", whole).isEqualTo(expected);
            try (Aggregation aggregation =
                    groupBy.using(sandbox.shrunkWorkspace(3)).open()) {
                addInBatches(aggregation, inBatches, wanted, random);
                try (GroupResult groups = aggregation.finish()) {
                    assertThat(text(rows(groups.size(), select.size(), groups::column)))
                            .as("%s", groupBy)
                            .isEqualTo(expected);
                }
            }
        }
    }

    private static Values condition(int rows, double kept, SplittableRandom random) {
        return new Values(
                ColumnType.BOOLEAN,
                random.doubles(rows)
                        .<Object>mapToObj(x -> x < kept ? Boolean.TRUE : x > 0.98 ? null : Boolean.FALSE)
                        .toList());
    }

    private static void addInBatches(
            Aggregation aggregation, List<Column> columns, Column wanted, SplittableRandom random) {
        for (int row = 0; row < wanted.size(); ) {
            int first = row;
            int count = Math.min(wanted.size() - first, random.nextInt(1500));
            aggregation.addWhere(
                    random.nextInt(3),
                    wanted.slice(first, count),
                    columns.stream().map(column -> column.slice(first, count)).toArray(Column[]::new));
            row += count;
        }
    }

    /** The strings agree up to some byte before, at or after the end of what the kernel compares, or end there. */
    @Test
    void findsTheExtremesOfStringsWithALongStem(SplittableRandom random, Sandbox sandbox) {
        for (int stem : new int[] {0, 6, 15, 30, 40}) {
            int[] keys = random.ints(4000, 0, 50).toArray();
            List<byte[]> strings = IntStream.range(0, keys.length)
                    .mapToObj(_ -> {
                        byte[] bytes = new byte[stem + random.nextInt(random.nextInt(40) == 0 ? 0 : 3, 5)];
                        IntStream.range(stem, bytes.length).forEach(at -> bytes[at] = (byte) (random.nextInt(4) * 85));
                        return bytes;
                    })
                    .toList();
            Column column = new Values(ColumnType.BINARY, List.copyOf(strings)).toAnyColumn(sandbox, random);
            try (GroupResult groups =
                    GroupBy.on(Column.of(keys)).min(column).max(column).run()) {
                for (int group = 0; group < groups.size(); group++) {
                    long key = groups.column(0).getLong(group);
                    List<byte[]> own = IntStream.range(0, keys.length)
                            .filter(row -> keys[row] == key)
                            .mapToObj(strings::get)
                            .sorted(Arrays::compareUnsigned)
                            .toList();
                    assertThat(groups.column(1).get(group)).isEqualTo(own.getFirst());
                    assertThat(groups.column(2).get(group)).isEqualTo(own.getLast());
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 100})
    @Tag("slow")
    void staysRightOnceCompiled(int groups, SplittableRandom random, Sandbox sandbox) {
        long[] keys = random.longs(1 << 16, 0, groups).toArray();
        long[] values = random.longs(keys.length, -1L << 40, 1L << 40).toArray();
        Column keyColumn = Column.ofLongs(sandbox.copy(Memory.NATIVE, 8, keys));
        Column valueColumn = Column.ofLongs(sandbox.copy(Memory.NATIVE, 8, values));
        long[] expected = new long[groups];
        IntStream.range(0, keys.length).forEach(row -> expected[(int) keys[row]] += values[row]);
        long[] found = new long[groups];
        VectorPath.warmUp(
                keys.length,
                rows -> GroupBy.on(keyColumn.slice(0, rows))
                        .sum(valueColumn.slice(0, rows))
                        .forEachBatch(batch -> {
                            for (int row = 0; row < batch.size(); row++) {
                                found[((Long) batch.column(0).get(row)).intValue()] =
                                        (Long) batch.column(1).get(row);
                            }
                        }),
                groups == 4 ? new KernelDispatch<?>[] {FewGroups.DISPATCH} : new KernelDispatch<?>[0]);
        assertThat(found).isEqualTo(expected);
    }
}

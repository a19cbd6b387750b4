package io.lanework.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.lanework.fixtures.Encodings;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.predicate.Comparer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The predicates belong to {@code kernels}, and are tested here beside DuckDB. */
@OnEveryPath
@RunsOn(KernelGroup.PREDICATES)
class PredicatesTest {
    private static Oracle oracle;

    @BeforeAll
    static void open() throws SQLException {
        oracle = new Oracle();
    }

    @AfterAll
    static void close() throws SQLException {
        oracle.close();
    }

    private static void assertAgree(Map<String, Column> bySql, String from) throws SQLException {
        List<List<Object>> rows =
                oracle.rows("SELECT " + String.join(", ", bySql.keySet()) + " FROM " + from + " ORDER BY id");
        int index = 0;
        for (Map.Entry<String, Column> test : bySql.entrySet()) {
            int column = index++;
            List<String> expected =
                    rows.stream().map(row -> String.valueOf(row.get(column))).toList();
            assertThat(Values.text(test.getValue())).as(test.getKey()).isEqualTo(expected);
            assertThat(Selections.count(test.getValue().values(), 0, rows.size()))
                    .isEqualTo(Collections.frequency(expected, "true"));
        }
    }

    private static Predicates predicates(Sandbox sandbox, SplittableRandom random) {
        return Predicates.into((bytes, _) -> sandbox.allocate(Memory.forTurn(random.nextInt(3)), bytes))
                .using(sandbox.changingOver(sandbox.shrunkWorkspace(random.nextInt(1, 4))));
    }

    /** The constants are the values of rows 0 and 1, which the query reads as a and b. */
    @ParameterizedTest
    @EnumSource
    void comparesAsDuckDbDoes(ColumnType type, SplittableRandom random, Sandbox sandbox) throws SQLException {
        for (int rows : new int[] {2, 63, 200, 2500}) {
            Values values = Values.random(type, rows, random.nextInt(2, 40), random);
            List<Object> shuffled = new ArrayList<>(values.rows());
            Collections.shuffle(shuffled, random);
            Values others = new Values(
                    type.byteSize() < 8 && shuffled.stream().anyMatch(Long.class::isInstance) && rows > 63
                            ? ColumnType.LONG
                            : type,
                    shuffled);
            oracle.load(List.of(values, others));
            Column column = values.toAnyColumn(sandbox, random);
            Predicates is = predicates(sandbox, random);
            Object a = values.rows().get(0);
            Object b = values.rows().get(1);
            Map<String, Column> tests = new LinkedHashMap<>();
            for (String name : List.of("a", "b", "c1")) {
                Object operand = name.equals("a") ? a : name.equals("b") ? b : others.toAnyColumn(sandbox, random);
                tests.put("c0 = " + name, is.equal(column, operand));
                tests.put("c0 <> " + name, is.notEqual(column, operand));
                tests.put("c0 < " + name, is.less(column, operand));
                tests.put("c0 <= " + name, is.lessOrEqual(column, operand));
                tests.put("c0 > " + name, is.greater(column, operand));
                tests.put("c0 >= " + name, is.greaterOrEqual(column, operand));
            }
            tests.put("c0 BETWEEN a AND b", is.between(column, a, b));
            tests.put("c0 BETWEEN b AND a", is.between(column, b, a));
            tests.put("c0 >= NULL AND c0 <= a", is.between(column, null, a));
            tests.put("c0 IN (a, b)", is.in(column, a, b));
            tests.put("c0 IN (a, NULL)", is.in(column, a, null));
            int listed = random.nextInt(rows);
            tests.put(
                    "c0 IN (SELECT c0 FROM t WHERE id <= " + listed + " AND id % 50 < 10)",
                    is.in(
                            column,
                            IntStream.rangeClosed(0, listed)
                                    .filter(row -> row % 50 < 10)
                                    .mapToObj(values.rows()::get)
                                    .toArray()));
            for (int every : new int[] {2, 3, 40, 2000}) {
                String left = "id % " + every + " = 1 AND ";
                Predicates some = is.where(everyNth(every, rows, sandbox, random));
                tests.put(left + "c0 = a", some.equal(column, a));
                tests.put(left + "c0 >= b", some.greaterOrEqual(column, b));
                tests.put(left + "c0 < c1", some.less(column, others.toAnyColumn(sandbox, random)));
                tests.put(left + "c0 IN (a, b, a)", some.in(column, a, b, a, b, a, b, a));
                tests.put(left + "c0 IS NULL", some.isNull(column));
                tests.put(left + "NOT c0 < c1", some.not(tests.get("c0 < c1")));
                tests.put(
                        left + "(c0 < a) IS TRUE AND c0 <> b",
                        some.where(tests.get("c0 < a")).notEqual(column, b));
            }
            tests.put("c0 IS NULL", is.isNull(column));
            tests.put("c0 IS NOT NULL", is.isNotNull(column));
            tests.put(
                    "c0 < a AND c0 <> c1 AND c0 > b",
                    is.and(tests.get("c0 < a"), tests.get("c0 <> c1"), tests.get("c0 > b")));
            tests.put("c0 < a OR c0 = c1", is.or(tests.get("c0 < a"), tests.get("c0 = c1")));
            tests.put("NOT c0 < c1", is.not(tests.get("c0 < c1")));
            assertAgree(tests, "t, (SELECT c0 FROM t WHERE id = 0) x(a), (SELECT c0 FROM t WHERE id = 1) y(b)");
            assertThat(is.less(column.slice(1, 0), a).size()).isZero();
        }
    }

    /** True for each row whose id leaves 1, and false or null for the others. */
    private static Column everyNth(int every, int rows, Sandbox sandbox, SplittableRandom random) {
        List<Object> truths = IntStream.range(0, rows)
                .<Object>mapToObj(row -> row % every == 1 ? Boolean.TRUE : random.nextBoolean() ? Boolean.FALSE : null)
                .toList();
        return new Values(ColumnType.BOOLEAN, truths).toAnyColumn(sandbox, random);
    }

    /** The strings differ from one stem in a byte or in their length, so that each step of a comparison has rows to rule out. */
    @Test
    void findsConstantsOfAnyLengthAndNumber(SplittableRandom random, Sandbox sandbox) {
        for (int length : new int[] {0, 3, 4, 5, 8, 12, 13, 16, 17, 24, 25, 32, 33, 41, 100}) {
            List<String> rows = IntStream.range(0, 1100)
                    .mapToObj(_ -> {
                        StringBuilder text = new StringBuilder("abcdefg"
                                .repeat(20)
                                .substring(0, Math.max(0, length + random.nextInt(-1, 4) / 2 - random.nextInt(9) / 8)));
                        return text.isEmpty() || random.nextInt(4) == 0
                                ? text.toString()
                                : text.replace(random.nextInt(text.length()), text.length(), "")
                                        .append((char) random.nextInt(2))
                                        .append("abcdefg".repeat(20), text.length(), Math.max(text.length(), length))
                                        .toString();
                    })
                    .toList();
            Values values = new Values(
                    ColumnType.BINARY,
                    rows.stream().<Object>map(row -> row.getBytes(UTF_8)).toList());
            String stem = "abcdefg".repeat(20).substring(0, length);
            List<String> list = rows.subList(0, random.nextInt(3, 600));
            Predicates is = predicates(sandbox, random);
            for (Column column : List.of(
                    values.toColumn(sandbox, random),
                    Encodings.views(values, sandbox, random),
                    Encodings.dictionary(values, sandbox, random))) {
                assertPasses(is.equal(column, stem), rows, stem::equals);
                assertPasses(is.startsWith(column, stem), rows, row -> row.startsWith(stem));
                assertPasses(is.endsWith(column, stem), rows, row -> row.endsWith(stem));
                assertPasses(is.in(column, list.toArray()), rows, Set.copyOf(list)::contains);
            }
        }
    }

    @Test
    void findsNumbersInLongListsAndLargeDictionaries(SplittableRandom random, Sandbox sandbox) {
        for (int span : new int[] {100, 700, 3000, 20_000}) {
            long step = random.nextBoolean() ? 1 : 1L << random.nextInt(48);
            List<Long> rows = random.longs(30_000, 0, span)
                    .mapToObj(value -> value * step)
                    .toList();
            List<Long> list = rows.subList(0, random.nextInt(7, span));
            Values values = new Values(ColumnType.LONG, List.copyOf(rows));
            Predicates is = predicates(sandbox, random);
            for (Column column :
                    List.of(values.toColumn(sandbox, random), Encodings.dictionary(values, sandbox, random))) {
                assertPasses(is.in(column, list.toArray()), rows, Set.copyOf(list)::contains);
                assertPasses(is.equal(column, rows.getLast()), rows, rows.getLast()::equals);
            }
        }
    }

    private static <T> void assertPasses(Column result, List<T> rows, Predicate<T> test) {
        assertThat(IntStream.range(0, rows.size()).filter(row -> result.getBoolean(row) != test.test(rows.get(row))))
                .as("wrong rows")
                .isEmpty();
    }

    /** With two letters, patterns overlap themselves and cross the ends of rows. */
    @Test
    void searchesStringsAsDuckDbDoes(SplittableRandom random, Sandbox sandbox) throws SQLException {
        IntFunction<String> word = longest -> random.ints(random.nextInt(longest + 1), 'a', 'c')
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        for (int longest : new int[] {1, 6, 20, 150}) {
            Values values = new Values(
                    ColumnType.BINARY,
                    IntStream.range(0, 1300)
                            .<Object>mapToObj(_ -> random.nextInt(30) == 0
                                    ? null
                                    : word.apply(longest).getBytes(UTF_8))
                            .toList());
            oracle.load(List.of(values));
            Predicates is = predicates(sandbox, random);
            Map<String, Column> tests = new LinkedHashMap<>();
            for (int turn = 0; turn < 12; turn++) {
                Column column = values.toAnyColumn(sandbox, random);
                String first = word.apply(turn);
                String second = word.apply(4);
                tests.put("decode(c0) = '" + first + "'", is.equal(column, first));
                tests.put("decode(c0) LIKE '" + first + "%'", is.startsWith(column, first));
                tests.put("decode(c0) LIKE '%" + first + "'", is.endsWith(column, first));
                tests.put("decode(c0) LIKE '%" + first + "%'", is.contains(column, first));
                tests.put(
                        "decode(c0) LIKE '%" + first + "%" + second + "%'",
                        is.contains(column, first, second.getBytes(UTF_8)));
            }
            assertAgree(tests, "t");
        }
    }

    @Test
    void comparesIntegersWithAnyNumberExactly() {
        Predicates is = Predicates.into(Arena.ofAuto());
        Column longs = Column.of(new long[] {Long.MIN_VALUE, 0, 1, Long.MAX_VALUE});
        assertThat(Values.text(is.less(longs, 0.5))).containsExactly("true", "true", "false", "false");
        assertThat(Values.text(is.greaterOrEqual(longs, 0x1p63))).containsOnly("false");
        assertThat(Values.text(is.greater(longs, new AtomicLong(Long.MAX_VALUE - 1))))
                .containsExactly("false", "false", "false", "true");
        assertThat(Values.text(is.less(longs, Double.NaN))).containsOnly("true");
        assertThat(Values.text(is.greater(longs, new BigDecimal("-1e999999999"))))
                .containsOnly("true");
        assertThat(Values.text(is.greater(longs, new BigDecimal("-1e-999999999"))))
                .containsExactly("false", "true", "true", "true");
        assertThat(Values.text(is.equal(Column.of(new byte[] {44}), 300))).containsOnly("false");
    }

    @Test
    void refusesWhatItCannotCompare() {
        Predicates is = Predicates.into(Arena.ofAuto());
        Column ints = Column.of(new int[2]);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> is.equal(ints, "1"))
                .withMessageContaining("pass a Number");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> is.less(ints, Column.of(new float[2])))
                .withMessageContaining("INT and FLOAT");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> is.less(ints, Column.of(new int[3])))
                .withMessageContaining("2 and 3 rows");
        assertThatIllegalArgumentException().isThrownBy(() -> is.and(ints)).withMessageContaining("must be BOOLEAN");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> is.in(ints, 1, 2, 3, 4, 5, 6, 7, "8"))
                .withMessageContaining("pass a Number");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> is.where(Column.of(new boolean[3])).less(ints, 1))
                .withMessageContaining("the condition of where has 3 rows");
        Column broken = Column.ofBinary(MemorySegment.ofArray(new int[] {0, 2, 1}), MemorySegment.ofArray(new byte[2]));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> is.contains(broken, "a"))
                .withMessageContaining("offsets of row 1");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8})
    @Tag("slow")
    void staysRightAndOffTheHeapOnceCompiled(int width, SplittableRandom random, Sandbox sandbox) {
        long[] values = random.longs(1 << 16, -50, 50).toArray();
        MemorySegment memory = sandbox.copy(Memory.NATIVE, width, values);
        Column column = width == 4 ? Column.ofInts(memory) : Column.ofLongs(memory);
        MemorySegment out = Arena.ofAuto().allocate(values.length, 8);
        Column[] found = new Column[3];
        VectorPath.warmUp(
                values.length - 1,
                rows -> {
                    Predicates is = Predicates.into(SegmentAllocator.slicingAllocator(out));
                    found[0] = is.between(column.slice(0, rows), -3, 20);
                    found[1] = is.less(column.slice(0, rows), column.slice(1, rows));
                    found[2] = is.equal(column.slice(0, rows), column.slice(1, rows));
                },
                Comparer.of(width));
        for (int row = 0; row < values.length - 1; row++) {
            assertThat(List.of(found[0].get(row), found[1].get(row), found[2].get(row)))
                    .isEqualTo(List.of(
                            values[row] >= -3 && values[row] <= 20,
                            values[row] < values[row + 1],
                            values[row] == values[row + 1]));
        }
    }
}

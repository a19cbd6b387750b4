package io.lanework.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.joins.Comparison;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Predicates;
import io.lanework.sort.SortOrder;
import java.lang.foreign.Arena;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterAndGroupTest {
    private static final String ROWS =
            " FROM (SELECT i, CASE WHEN hash(i) % 220 < 200 THEN (hash(i) % 220)::BIGINT END AS n FROM range(700) t(i))";

    private static void assertRows(VectorSchemaRoot batch, Duck duck, String sql) throws Exception {
        try (batch) {
            batch.getFieldVectors().forEach(ValueVectorUtility::validateFull);
            assertThat(Duck.rows(batch)).as(sql).containsExactlyInAnyOrderElementsOf(duck.rows(sql));
        }
    }

    static Stream<Arguments> constants() {
        return Stream.of(
                Arguments.of("(n - 100)::TINYINT", "-3", -3),
                Arguments.of(
                        "n::UBIGINT * 90000000000000000::UBIGINT",
                        "13500000000000000000",
                        new BigInteger("13500000000000000000")),
                Arguments.of("((n - 100) / 4)::DECIMAL(9, 2)", "1.25", 1.25),
                Arguments.of("((n - 100) / 4)::DECIMAL(9, 2)", "1.251", new BigDecimal("1.251")),
                Arguments.of("DATE '1969-12-01' + n::INT", "DATE '1970-01-05'", LocalDate.of(1970, 1, 5)),
                Arguments.of(
                        "TIMESTAMP '1969-12-31' + to_hours(n)",
                        "TIMESTAMP '1969-12-31 07:00:00'",
                        LocalDateTime.of(1969, 12, 31, 7, 0)),
                Arguments.of("to_timestamp(n)", "to_timestamp(50)", Instant.ofEpochSecond(50)),
                Arguments.of("TIME '00:00:00' + to_minutes(n)", "TIME '01:05:00'", LocalTime.of(1, 5)),
                Arguments.of("'é' || n", "'é50'", "é50"),
                Arguments.of("n % 3 = 0", "true", true));
    }

    @ParameterizedTest
    @MethodSource("constants")
    void filtersAsDuckDbDoes(String column, String literal, Object constant) throws Exception {
        try (Duck duck = new Duck()) {
            duck.execute("CREATE TABLE t AS SELECT " + column + " AS c, i, [i] AS list" + ROWS);
            ArrowTable table = duck.query("FROM t").filter("i", Comparison.GREATER, 9);
            for (Comparison comparison : Comparison.values()) {
                String operator = List.of("=", "<>", "<", "<=", ">", ">=")
                        .get(List.of(Comparison.values()).indexOf(comparison));
                assertRows(
                        table.filter("c", comparison, constant).toBatch(duck.allocator),
                        duck,
                        "FROM t WHERE i > 9 AND c " + operator + " " + literal);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("io.lanework.arrow.ArrowTableTest#keys")
    void groupsByEachKeyTypeAsDuckDbDoes(String key) throws Exception {
        try (Duck duck = new Duck()) {
            duck.execute("CREATE TABLE t AS SELECT " + key
                    + " AS k, i % 3 = 0 AS odd, (i / 4)::DECIMAL(9, 2) AS price, n::SMALLINT AS n" + ROWS);
            ArrowTable table = duck.query("FROM t");
            String signed = key.matches(".*::U[A-Z]*INT.*") ? "::DECIMAL(38)" : "";
            assertRows(
                    table.groupBy("k")
                            .count()
                            .count("n")
                            .sum("price")
                            .sum("n")
                            .max("odd")
                            .countDistinct("n")
                            .sum("odd")
                            .onlyWhere("n", Comparison.LESS, 99)
                            .run(duck.allocator),
                    duck,
                    "SELECT k, count(*), count(n), sum(price), sum(n)::BIGINT, max(odd), count(DISTINCT n),"
                            + " (sum(odd) FILTER (n < 99))::BIGINT FROM t GROUP BY k");
            assertRows(
                    table.groupBy("odd")
                            .min("k")
                            .max("k")
                            .average("n")
                            .countDistinct("k")
                            .run(duck.allocator),
                    duck,
                    "SELECT odd, min(k)" + signed + ", max(k)" + signed
                            + ", sum(n) / count(n), count(DISTINCT k) FROM t GROUP BY odd");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"[n]", "{'a': n}", "MAP {n: 1}", "to_months(n::INT)", "('k' || n % 2)::ENUM('k0', 'k1')"})
    void countsValuesOfAnyType(String value) throws Exception {
        try (Duck duck = new Duck()) {
            duck.execute("CREATE TABLE t AS SELECT i, i % 3 AS k, IF(n IS NULL, NULL, " + value + ") AS c" + ROWS);
            assertRows(
                    duck.query("FROM t")
                            .filter("i", Comparison.GREATER, 9)
                            .groupBy("k")
                            .count("c")
                            .run(duck.allocator),
                    duck,
                    "SELECT k, count(c) FROM t WHERE i > 9 GROUP BY k");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"n::UINTEGER * 20000000", "(n / 8)::DECIMAL(9, 3)", "(n / 8)::DECIMAL(38, 20)", "(n / 8)::FLOAT"
            })
    void givesStatisticsOfTheValuesAndNotOfTheirDigits(String x) throws Exception {
        try (Duck duck = new Duck()) {
            duck.execute("CREATE TABLE t AS SELECT i % 3 AS k, " + x + " AS x, (n + i / 4)::DECIMAL(7, 2) AS y" + ROWS);
            ArrowTable table = duck.query("FROM t");
            ArrowGroupBy groups = table.groupBy("k")
                    .variance("x")
                    .populationVariance("x")
                    .standardDeviation("x")
                    .populationStandardDeviation("x")
                    .covariance("x", "y")
                    .populationCovariance("x", "y")
                    .correlation("x", "y")
                    .median("x")
                    .quantile("x", 0.3)
                    .onlyWhere(Predicates.into(Arena.ofAuto()).greater(table.view("y"), 90_00));
            VectorSchemaRoot expected = duck.query("""
                SELECT k, var_samp(x), var_pop(x), stddev_samp(x), stddev_pop(x), covar_samp(x, y), covar_pop(x, y), corr(x, y),
                  median(x::DOUBLE), quantile_cont(x::DOUBLE, 0.3) FILTER (y > 90) FROM t GROUP BY k ORDER BY k""").vectors();
            try (VectorSchemaRoot found = groups.sort("k").run(duck.allocator)) {
                assertThat(found.getSchema().getFields().stream().map(field -> field.getName()))
                        .contains("covariance(x, y)", "quantile(x, 0.3)");
                for (int column = 1; column < found.getFieldVectors().size(); column++) {
                    for (int row = 0; row < 3; row++) {
                        assertThat((Double) found.getVector(column).getObject(row))
                                .as(found.getVector(column).getName())
                                .isCloseTo(
                                        (Double) expected.getVector(column).getObject(row),
                                        Percentage.withPercentage(1e-8));
                    }
                }
            }
        }
    }

    @Test
    void filtersJoinsGroupsAndSortsInOneChain() throws Exception {
        try (Duck duck = new Duck()) {
            duck.execute("CREATE TABLE l AS SELECT i, n, (i % 8 / 4)::DECIMAL(5, 2) AS price" + ROWS
                    + "; CREATE TABLE r AS SELECT i::SMALLINT AS id, 'g' || i % 7 AS name FROM range(150) t(i)");
            ArrowTable names = duck.query("FROM r");
            ArrowGroupBy groups = duck.query("FROM l")
                    .filter("i", Comparison.LESS, 600)
                    .join(names.filter(Predicates.into(Arena.ofAuto()).notEqual(names.view("name"), "g3")), "n", "id")
                    .groupBy("name")
                    .sum("price")
                    .as("total");
            try (VectorSchemaRoot sorted =
                    groups.sort("total", SortOrder.DESCENDING).then("name").run(duck.allocator)) {
                assertThat(Duck.rows(sorted))
                        .isEqualTo(
                                duck.rows(
                                        "SELECT name, sum(price) FROM l JOIN r ON n = id WHERE i < 600 AND name <> 'g3' GROUP BY name ORDER BY 2 DESC, 1"));
            }
            ArrowTable none = duck.query("FROM l").filter("i", Comparison.LESS, 0);
            assertRows(none.groupBy().count().average("price").run(duck.allocator), duck, "SELECT 0, NULL::DOUBLE");
            assertRows(
                    duck.query("FROM l WHERE i < 8").groupBy().average("price").run(duck.allocator),
                    duck,
                    "SELECT avg(price) FROM l WHERE i < 8");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> names.groupBy().sum("name"))
                    .withMessageContaining("'name' Utf8 has no sum");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> names.filter("name", Comparison.EQUAL, 3))
                    .withMessageContaining("'name'");
        }
    }

    @Test
    void neitherWrapsADateNorOutgrowsADecimal() throws Exception {
        try (Duck duck = new Duck();
                DateMilliVector days = new DateMilliVector("day", duck.allocator)) {
            days.setSafe(0, 0);
            days.setValueCount(1);
            assertThat(ArrowTable.of(VectorSchemaRoot.of(days))
                            .filter("day", Comparison.LESS, LocalDate.MAX)
                            .size())
                    .isOne();
            ArrowTable large = duck.query("SELECT 6e37::DECIMAL(38) AS x FROM range(2)");
            assertThatThrownBy(() -> large.groupBy().sum("x").run(duck.allocator))
                    .isInstanceOf(ArithmeticException.class)
                    .hasMessageContaining("38 digits");
        }
    }

    @ParameterizedTest
    @CsvSource({"UTINYINT, 8", "USMALLINT, 16", "UINTEGER, 32", "UBIGINT, 64"})
    void filtersUnsignedIntegersAroundEachEdge(String type, int bits) throws Exception {
        BigDecimal half = BigDecimal.TWO.pow(bits - 1);
        List<BigDecimal> constants = Stream.of(BigDecimal.ZERO, half, half.add(half))
                .flatMap(edge -> Stream.of("-2", "-1", "-0.5", "-1e-400", "0", "0.5", "1")
                        .map(step -> edge.add(new BigDecimal(step))))
                .toList();
        List<BigDecimal> values = constants.stream()
                .filter(value -> value.scale() == 0 && value.signum() >= 0 && value.compareTo(half.add(half)) < 0)
                .toList();
        try (Duck duck = new Duck()) {
            ArrowTable table = duck.query("SELECT unnest(" + values + " || [NULL, 7])::" + type + " AS c")
                    .filter("c", Comparison.NOT_EQUAL, 7);
            for (BigDecimal constant : constants) {
                for (Comparison comparison : Comparison.values()) {
                    String signs = List.of("=", "<>", "<", "<=", ">", ">=")
                            .get(List.of(Comparison.values()).indexOf(comparison));
                    try (VectorSchemaRoot rows =
                            table.filter("c", comparison, constant).toBatch(duck.allocator)) {
                        assertThat(IntStream.range(0, rows.getRowCount())
                                        .mapToObj(row -> Long.toUnsignedString(
                                                ((BaseIntVector) rows.getVector(0)).getValueAsLong(row))))
                                .as("%s %s", signs, constant)
                                .containsExactlyElementsOf(values.stream()
                                        .filter(value -> signs.indexOf(
                                                        "<=>".charAt(Integer.signum(value.compareTo(constant)) + 1))
                                                >= 0)
                                        .map(BigDecimal::toString)
                                        .toList());
                    }
                }
            }
            assertThat(table.filter("c", Comparison.LESS, Double.NaN).size()).isEqualTo(values.size());
        }
    }

    @Test
    void viewsUnsignedIntegersAsTheirValues() throws Exception {
        try (Duck duck = new Duck()) {
            ArrowTable table = duck.query("SELECT 200::UTINYINT a, 60000::USMALLINT b, 4000000000::UINTEGER c,"
                    + " 18446744073709551615::UBIGINT d");
            assertThat(Stream.of("a", "b", "c", "d")
                            .map(name -> table.view(name).get(0)))
                    .containsExactly(200, 60000, 4_000_000_000L, new BigInteger("18446744073709551615"));
            assertThat(table.filter(Predicates.into(Arena.ofAuto()).greater(table.view("c"), 5))
                            .size())
                    .isOne();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "DECIMAL(38, 38); '0.5', '0.75', '0.625'; 0.625",
                "DECIMAL(38, 38); '-0.9', '-0.9', '-0.9', '-0.9'; -0.9",
                "DECIMAL(38, 18); '0.1', '0.3'; 0.2",
                "DECIMAL(38, 30); '1999.99', '0.01'; 1000",
                "DECIMAL(9, 2); '0.1', '0.2', NULL; 0.15",
                "UBIGINT; '18446744073709551615', '18446744073709551615', '0'; 12297829382473034410"
            })
    void averagesWideValues(String type, String values, double average) throws Exception {
        try (Duck duck = new Duck();
                VectorSchemaRoot groups = duck.query("SELECT unnest([" + values + "])::" + type + " AS x")
                        .groupBy()
                        .average("x")
                        .run(duck.allocator)) {
            assertThat(groups.getVector(0).getObject(0)).isEqualTo(average);
        }
    }

    @Test
    void refusesOnlyASumThatDoesNotFitAndNamesItsColumn() throws Exception {
        try (Duck duck = new Duck()) {
            duck.execute("CREATE TABLE t AS SELECT 0 AS plain, 0::UTINYINT AS converted, 1 AS small,"
                    + " 9223372036854775807 AS long, 18446744073709551615::UBIGINT AS unsigned,"
                    + " repeat('9', 38)::DECIMAL(38) AS huge, IF(i < 3, huge, -huge) AS balanced FROM range(5) t(i)");
            ArrowTable table = duck.query("FROM t");
            for (String[] keys : new String[][] {{}, {"plain"}, {"converted", "plain"}}) {
                ArrowGroupBy groups = table.groupBy(keys).sum("small");
                assertThatThrownBy(() -> groups.sum("long").sum("plain").run(duck.allocator))
                        .isInstanceOf(ArithmeticException.class)
                        .hasMessageContainingAll("column 'long'", "use decimalSum");
                assertThatThrownBy(() -> groups.sum("huge").as("other").sort("other"))
                        .isInstanceOf(ArithmeticException.class)
                        .hasMessageContainingAll("column 'huge'", "38 digits");
            }
            try (VectorSchemaRoot sums = table.groupBy()
                    .decimalSum("long")
                    .sum("unsigned")
                    .sum("balanced")
                    .run(duck.allocator)) {
                assertThat(Duck.rows(sums))
                        .isEqualTo(duck.rows(
                                "SELECT sum(long)::DECIMAL(38), sum(unsigned)::DECIMAL(38), max(huge) FROM t"));
            }
        }
    }

    @Test
    void sumsHalfFloatsAndCountsAColumnOfNulls() throws Exception {
        try (Duck duck = new Duck();
                Float2Vector halves = new Float2Vector("h", duck.allocator);
                NullVector nulls = new NullVector("nulls", 4)) {
            float[] values = {65504, 65504, 0.5f};
            IntStream.range(0, 3).forEach(row -> halves.setSafe(row, Float.floatToFloat16(values[row])));
            halves.setValueCount(4);
            assertRows(
                    ArrowTable.of(VectorSchemaRoot.of(halves, nulls))
                            .groupBy()
                            .sum("h")
                            .average("h")
                            .max("h")
                            .count("nulls")
                            .run(duck.allocator),
                    duck,
                    "SELECT 131008.5::DOUBLE, 43669.5::DOUBLE, 65504::FLOAT, 0");
        }
    }

    @Test
    void viewsNarrowVectorsWhereTheyLie() throws Exception {
        try (Duck duck = new Duck()) {
            ArrowTable table = duck.query("SELECT -3::TINYINT AS BYTE, 300::SMALLINT AS SHORT, true AS \"BOOLEAN\"");
            for (ColumnType type : List.of(ColumnType.BYTE, ColumnType.SHORT, ColumnType.BOOLEAN)) {
                Column view = table.view(type.name());
                assertThat(view.type()).isEqualTo(type);
                assertThat(view.values().address())
                        .isEqualTo(table.vectors().getVector(type.name()).getDataBufferAddress());
            }
        }
    }
}

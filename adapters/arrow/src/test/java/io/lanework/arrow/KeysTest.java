package io.lanework.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.joins.Comparison;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.Residual;
import io.lanework.sort.SortOrder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys and residuals compare what their types mean, not their bits. */
@OnEveryPath
class KeysTest {
    private Duck duck;

    @BeforeEach
    void open() throws SQLException {
        duck = new Duck();
    }

    @AfterEach
    void close() throws SQLException {
        duck.close();
    }

    private List<String> rows(ArrowJoin join) {
        try (VectorSchemaRoot batch = join.run(duck.allocator)) {
            return Duck.rows(batch);
        }
    }

    private List<String> rows(ArrowSort sort) {
        try (VectorSchemaRoot batch = sort.run(duck.allocator)) {
            return Duck.rows(batch);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[200, 5]::UTINYINT[]",
                "[60000, 5]::USMALLINT[]",
                "[4000000000, 5]::UINTEGER[]",
                "[10000000000000000000, 5]::UBIGINT[]"
            })
    void ordersAJoinByUnsignedKeys(String keys) throws Exception {
        duck.execute("CREATE TABLE t AS SELECT unnest(" + keys + ") AS k, 0 AS zero");
        ArrowTable table = duck.query("FROM t");
        List<String> expected = duck.rows("FROM t a JOIN t b ON a.k = b.k ORDER BY a.k");
        assertThat(rows(table.join(table, "k", "k").order(JoinOrder.KEYS))).isEqualTo(expected);
        assertThat(rows(table.join(table, "zero", "zero").order(JoinOrder.KEYS).and("k", "k")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "[4294967295, 5, NULL]::UINTEGER[]; [-1, 5, 6]::INT[]",
                "[4000000000, 5]::UINTEGER[]; [4000000000, 6]::UINTEGER[]",
                "[4000000000, 5]::UINTEGER[]; [-294967296, 4000000000]::BIGINT[]",
                "[18446744073709551615, 5]::UBIGINT[]; [-1, 5, NULL]::BIGINT[]",
                "[-1, 5]::TINYINT[]; [18446744073709551615, 5]::UBIGINT[]",
                "[255, 5]::UTINYINT[]; [-1, 5]::TINYINT[]",
                "[-1, 5]::INT[]; [4294967295, 5]::BIGINT[]",
                "[1.5, -2]::DECIMAL(4, 1)[]; [1.5, 3]::DECIMAL(30, 1)[]",
                "[true, false]; [true, false, NULL]"
            })
    void comparesResidualsByValue(String leftValues, String rightValues) throws Exception {
        duck.execute("CREATE TABLE l AS SELECT 0 AS k, unnest(" + leftValues + ") AS v");
        duck.execute("CREATE TABLE r AS SELECT 0 AS k, unnest(" + rightValues + ") AS v");
        ArrowTable left = duck.query("FROM l");
        ArrowTable right = duck.query("FROM r");
        ArrowJoin join = left.join(right, "k", "k").kind(JoinKind.LEFT);
        for (Comparison comparison : Comparison.values()) {
            String operator = switch (comparison) {
                case EQUAL -> "=";
                case NOT_EQUAL -> "<>";
                case LESS -> "<";
                case LESS_OR_EQUAL -> "<=";
                case GREATER -> ">";
                case GREATER_OR_EQUAL -> ">=";
            };
            List<String> expected =
                    duck.rows("FROM l LEFT JOIN r ON l.v::DECIMAL(38, 1) " + operator + " r.v::DECIMAL(38, 1)");
            assertThat(rows(join.where("v", comparison, "v"))).containsExactlyInAnyOrderElementsOf(expected);
            if (left.view("v").type() == right.view("v").type()) {
                assertThat(rows(join.where(Residual.compare(left.view("v"), comparison, right.view("v")))))
                        .containsExactlyInAnyOrderElementsOf(expected);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "1::DECIMAL(5, 1); 1::DECIMAL(5, 2)",
                "TIMESTAMP '2020-01-01'; TIMESTAMP_S '2020-01-01'",
                "TIMESTAMP '2020-01-01'; now()",
                "DATE '2020-01-01'; 18262"
            })
    void refusesResidualsOfDifferentMeaningsByName(String one, String other) throws Exception {
        ArrowTable table = duck.query("SELECT 0 AS k, " + one + " AS one, " + other + " AS other");
        ArrowJoin join = table.join(table, "k", "k");
        assertThatThrownBy(() -> join.where("one", Comparison.LESS, "other"))
                .hasMessageContainingAll("'one'", "'other'", "cannot be compared");
        assertThatThrownBy(() -> join.where(Residual.compare(table.view("one"), Comparison.LESS, table.view("other"))))
                .hasMessageContainingAll("'one'", "'other'", "cannot be compared");
    }

    @Test
    void takesAnEmptyTimeZoneForNone() {
        try (VectorSchemaRoot batch = new VectorSchemaRoot(
                List.of(timestamp("none", null), timestamp("empty", ""), timestamp("utc", "UTC")))) {
            ArrowTable table = ArrowTable.of(batch);
            assertThat(table.join(table, "none", "empty").count()).isOne();
            assertThatThrownBy(() -> table.join(table, "empty", "utc")).hasMessageContainingAll("'empty'", "'utc'");
        }
    }

    private FieldVector timestamp(String name, String zone) {
        TimeStampVector vector = (TimeStampVector) Field.nullable(name, new ArrowType.Timestamp(TimeUnit.SECOND, zone))
                .createVector(duck.allocator);
        vector.setSafe(0, 7);
        vector.setValueCount(1);
        return vector;
    }

    @Test
    void joinsAndSortsDurationsOfOneUnit() {
        try (VectorSchemaRoot batch =
                VectorSchemaRoot.of(durations("s", TimeUnit.SECOND), durations("ms", TimeUnit.MILLISECOND))) {
            ArrowTable table = ArrowTable.of(batch);
            assertThat(rows(table.sort("s"))).containsExactly("[PT-1S, PT-0.001S]", "[PT2S, PT0.002S]");
            assertThat(table.join(table, "s", "s").count()).isEqualTo(2);
            assertThatThrownBy(() -> table.join(table, "s", "ms")).hasMessageContainingAll("'s'", "'ms'");
        }
    }

    private FieldVector durations(String name, TimeUnit unit) {
        DurationVector vector = new DurationVector(Field.nullable(name, new ArrowType.Duration(unit)), duck.allocator);
        vector.setSafe(0, 2);
        vector.setSafe(1, -1);
        vector.setValueCount(2);
        return vector;
    }

    @Test
    void followsAnOrderedDictionary() {
        DictionaryEncoding encoding = new DictionaryEncoding(1, true, new ArrowType.Int(32, true));
        try (VarCharVector values = new VarCharVector("values", duck.allocator);
                IntVector level =
                        new IntVector("level", new FieldType(true, encoding.getIndexType(), encoding), duck.allocator);
                IntVector zero = new IntVector("zero", duck.allocator)) {
            List<String> levels = List.of("low", "medium", "high");
            IntStream.range(0, 3).forEach(row -> {
                values.setSafe(row, levels.get(row).getBytes(StandardCharsets.UTF_8));
                level.setSafe(row, (row + 2) % 3);
                zero.setSafe(row, 0);
            });
            Stream.of(values, level, zero).forEach(vector -> vector.setValueCount(3));
            DictionaryProvider dictionaries =
                    new DictionaryProvider.MapDictionaryProvider(new Dictionary(values, encoding));
            ArrowTable table = ArrowTable.of(VectorSchemaRoot.of(level, zero), dictionaries);

            assertThat(rows(table.sort("level", SortOrder.DESCENDING)))
                    .containsExactly("[high, 0]", "[medium, 0]", "[low, 0]");
            assertThat(rows(table.join(table, "level", "level")
                            .kind(JoinKind.LEFT_SEMI)
                            .order(JoinOrder.KEYS)))
                    .containsExactly("[low, 0]", "[medium, 0]", "[high, 0]");
            assertThat(rows(table.join(table, "zero", "zero")
                            .where("level", Comparison.LESS, "level")
                            .kind(JoinKind.LEFT_ANTI)
                            .sort("level")))
                    .containsExactly("[high, 0]");

            ArrowTable plain = ArrowTable.of(VectorSchemaRoot.of(values));
            assertThatThrownBy(() -> table.join(plain, "level", "values").order(JoinOrder.KEYS))
                    .hasMessageContaining("ordered dictionary");
            values.reset();
            IntStream.range(0, 3).forEach(row -> values.setSafe(row, new byte[] {(byte) ('a' + row)}));
            values.setValueCount(3);
            ArrowTable ascending = ArrowTable.of(table.vectors(), dictionaries);
            assertThat(rows(ascending
                            .join(ArrowTable.of(VectorSchemaRoot.of(values)), "level", "values")
                            .order(JoinOrder.KEYS)))
                    .containsExactly("[a, 0, a]", "[b, 0, b]", "[c, 0, c]");
        }
    }

    @Test
    void chainsJoinsAndSorts() throws Exception {
        duck.execute("CREATE TABLE a AS SELECT i AS id, i % 7 AS b_id FROM range(40) t(i)");
        duck.execute("CREATE TABLE b AS SELECT i AS b, i % 3 AS c_id, [i] AS list FROM range(5) t(i)");
        duck.execute("CREATE TABLE c AS SELECT i AS c, 'c' || i AS name FROM range(2) t(i)");
        ArrowSort sort = duck.query("FROM a")
                .join(duck.query("FROM b"), "b_id", "b")
                .kind(JoinKind.LEFT)
                .join(duck.query("FROM c"), "c_id", "c")
                .kind(JoinKind.LEFT)
                .sort("name", SortOrder.DESCENDING)
                .then("id");
        assertThat(rows(sort))
                .isEqualTo(duck.rows(
                        "FROM a LEFT JOIN b ON b_id = b LEFT JOIN c ON c_id = c ORDER BY name DESC NULLS LAST, id"));
    }
}

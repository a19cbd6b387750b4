package io.lanework.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.Comparison;
import io.lanework.joins.JoinKind;
import io.lanework.joins.Residual;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.sort.SortOrder;
import java.lang.foreign.MemorySegment;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@OnEveryPath
class ArrowTableTest {
    private static final String PAYLOADS =
            "i AS id, 'row ' || i AS text, CASE WHEN i % 5 > 0 THEN i % 3 = 0 END AS flag, "
                    + "CASE WHEN i % 7 > 0 THEN [i, NULL, -i] END AS list, {'a': i, 'b': 's' || i} AS struct, "
                    + "to_days(i::INT) AS span, (i % 100)::TINYINT AS tiny, MAP {i: 'm'} AS map, [i, 1]::BIGINT[2] AS pair";

    private Duck duck;

    @BeforeEach
    void open() throws SQLException {
        duck = new Duck();
    }

    @AfterEach
    void close() throws SQLException {
        duck.close();
    }

    /** Expressions in n, which is from 0 to 199 or null. */
    static List<String> keys() {
        return List.of(
                "(n - 100)::TINYINT",
                "n::UTINYINT",
                "(n * 300 - 30000)::SMALLINT",
                "(n * 300)::USMALLINT",
                "(n - 100)::INT",
                "(n * 20000000)::UINTEGER",
                "(n - 100) * 90000000000000000",
                "n::UBIGINT * 90000000000000000::UBIGINT",
                "(n / 4 - 20)::FLOAT",
                "CASE WHEN n = 7 THEN 'nan'::DOUBLE ELSE n / 3 - 20 END",
                "DATE '1969-12-01' + n::INT",
                "TIMESTAMP '1969-12-31' + to_hours(n)",
                "(TIMESTAMP '2020-01-01' + to_hours(n))::TIMESTAMP_NS",
                "to_timestamp(n)",
                "((n - 100) / 4)::DECIMAL(9, 2)",
                "((n - 100)::HUGEINT * 10000000000000000000000000)::DECIMAL(38, 3)",
                "repeat('é', n % 9) || n",
                "repeat('x', n % 3)",
                "encode('b' || n)",
                "n % 3 = 0",
                "TIME '00:00:01' + to_minutes(n)",
                "md5(n::TEXT)::UUID");
    }

    private ArrowTable table(String name, int rows, String key, SplittableRandom random) throws Exception {
        duck.execute("CREATE OR REPLACE TABLE " + name + " AS SELECT " + key + " AS k, (i % 2)::INT AS k2, " + PAYLOADS
                + " FROM (SELECT i, CASE WHEN h < 200 THEN h END AS n FROM (SELECT i, (hash(i + " + random.nextInt()
                + "::BIGINT * 1000) % 220)::BIGINT AS h FROM range(" + rows + ") t(i)))");
        return duck.query("FROM " + name);
    }

    private void assertJoins(ArrowJoin join, String sql) throws Exception {
        try (VectorSchemaRoot batch = join.run(duck.allocator)) {
            batch.getFieldVectors().stream()
                    .filter(vector -> !vector.getName().matches("(map|pair).*")) // beyond Arrow's validator
                    .forEach(ValueVectorUtility::validateFull);
            assertThat(Duck.rows(batch).stream().sorted().toList())
                    .as(sql)
                    .isEqualTo(duck.rows(sql).stream().sorted().toList());
        }
    }

    @ParameterizedTest
    @MethodSource("keys")
    void joinsAndSortsEachKeyTypeAsDuckDbDoes(String key, SplittableRandom random) throws Exception {
        duck.execute("SET arrow_large_buffer_size = " + random.nextBoolean());
        duck.execute("SET arrow_output_version = '1.4'; SET produce_arrow_string_view = " + random.nextBoolean());
        ArrowTable left = table("l", 150, key, random);
        ArrowTable right = table("r", 90, key, random);
        assertJoins(left.join(right, "k", "k").kind(JoinKind.FULL), "FROM l FULL JOIN r ON l.k = r.k");
        try (VectorSchemaRoot sorted =
                left.sort("k", SortOrder.DESCENDING.nullsFirst()).then("k2").run(duck.allocator)) {
            assertThat(sorted.getSchema()).isEqualTo(left.vectors().getSchema());
            assertThat(Duck.rows(sorted)).isEqualTo(duck.rows("FROM l ORDER BY k DESC NULLS FIRST, k2, id"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void joinsEachKindWholeAndInBatches(JoinKind kind, SplittableRandom random, Sandbox sandbox) throws Exception {
        String on = " ON l.k = r.k";
        String sql = switch (kind) {
            case INNER, LEFT, RIGHT, FULL -> "FROM l " + kind + " JOIN r" + on;
            case LEFT_SEMI, LEFT_ANTI -> "FROM l " + kind.name().substring(5) + " JOIN r" + on;
            case RIGHT_SEMI, RIGHT_ANTI -> "FROM r " + kind.name().substring(6) + " JOIN l" + on;
            case MARK -> "SELECT *, k IN (SELECT k FROM r) FROM l";
            case NULL_AWARE_ANTI -> "FROM l WHERE k NOT IN (SELECT k FROM r)";
        };
        for (int[] rows : new int[][] {{2500, 200}, {30, 0}, {0, 30}}) {
            duck.execute("SET arrow_large_buffer_size = true");
            ArrowTable left = table("l", rows[0], "'k' || n", random);
            duck.execute("SET arrow_large_buffer_size = false");
            ArrowJoin join = left.join(table("r", rows[1], "'k' || n", random), "k", "k")
                    .kind(kind)
                    .using(sandbox.shrunkWorkspace(3));
            assertJoins(join, sql);
            List<String> streamed = new ArrayList<>();
            join.forEachBatch(duck.allocator, 700, batch -> {
                assertThat(streamed.size() % 700).isZero();
                assertThat(batch.getRowCount()).isBetween(1, 700);
                streamed.addAll(Duck.rows(batch));
            });
            assertThat(streamed.stream().sorted().toList())
                    .isEqualTo(duck.rows(sql).stream().sorted().toList());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "((n % 2) * 4294967295)::UINTEGER; (-(n % 2))::INT",
                "(n * 20000000)::UINTEGER; n * 20000000",
                "n::UTINYINT; (n - 100)::TINYINT",
                "n::DECIMAL(5, 1); n::DECIMAL(30, 1)"
            })
    void comparesKeysOfDifferentTypesByValue(String leftKey, String rightKey, SplittableRandom random)
            throws Exception {
        ArrowTable left = table("l", 80, leftKey, random);
        ArrowTable right = table("r", 80, rightKey, random);
        Residual residual = Residual.compare(left.view("id"), Comparison.LESS, right.view("id"));
        assertJoins(
                left.join(right, "k", "k").and("k2", "k2").where(residual),
                "FROM l JOIN r ON l.k = r.k AND l.k2 = r.k2 AND l.id < r.id");
    }

    @Test
    void decodesDictionariesOfEitherSide() throws Exception {
        duck.execute("CREATE TABLE l AS SELECT unnest(['z', 'a', NULL, 'm', 'a'])::ENUM('z', 'm', 'a') AS k");
        duck.execute("CREATE TABLE r AS SELECT unnest(['a', 'q', 'z'])::ENUM('a', 'q', 'z') AS k");
        ArrowTable left = duck.query("FROM l");
        assertJoins(
                left.join(duck.query("FROM r"), "k", "k").kind(JoinKind.FULL),
                "SELECT l.k::TEXT, r.k::TEXT FROM l FULL JOIN r ON l.k::TEXT = r.k::TEXT");
        List<String> sorted = new ArrayList<>();
        left.sort("k").forEachBatch(duck.allocator, 2, batch -> sorted.addAll(Duck.rows(batch)));
        assertThat(sorted).isEqualTo(duck.rows("SELECT k::TEXT AS t FROM l ORDER BY t"));
        assertThatThrownBy(() -> ArrowTable.of(left.vectors())).hasMessageContainingAll("'k'", "dictionary");
        assertThatThrownBy(() -> ArrowColumns.view(left.vectors().getVector("k")))
                .hasMessageContainingAll("'k'", "dictionary");
    }

    @Test
    void namesOutputColumnsApartAndMarksThoseThatMayBeNull() {
        try (IntVector key = new IntVector(Field.notNullable("k", new ArrowType.Int(32, true)), duck.allocator);
                IntVector other = new IntVector("k_right", duck.allocator);
                VectorSchemaRoot joined = ArrowTable.of(VectorSchemaRoot.of(key))
                        .join(ArrowTable.of(VectorSchemaRoot.of(key, other)), "k", "k")
                        .kind(JoinKind.LEFT)
                        .run(duck.allocator)) {
            assertThat(joined.getSchema().getFields())
                    .map(field -> field.getName() + " " + field.isNullable())
                    .containsExactly("k false", "k_right_right true", "k_right true");
        }
    }

    @Test
    void viewsVectorsWhereTheyLie() throws Exception {
        VectorSchemaRoot batch = duck.query("SELECT 1::INT a, 2::BIGINT b, 3::DOUBLE c, 4::DECIMAL(20, 1) d, 'five' e")
                .vectors();
        for (FieldVector vector : batch.getFieldVectors()) {
            Column column = ArrowColumns.view(vector);
            assertThat((column.type() == ColumnType.BINARY ? column.data() : column.values()).address())
                    .isEqualTo(vector.getDataBufferAddress());
        }
    }

    @Test
    void convertsHalfFloatsAndFixedSizeBinaries() {
        try (Float2Vector halves = new Float2Vector("h", duck.allocator);
                FixedSizeBinaryVector pairs = new FixedSizeBinaryVector("p", duck.allocator, 2)) {
            halves.setSafeWithPossibleTruncate(1, -1.5f);
            pairs.setSafe(1, new byte[] {4, 2});
            VectorSchemaRoot.of(halves, pairs).setRowCount(2);
            assertThat(ArrowColumns.view(halves)).hasToString("FLOAT column of 2 rows [null, -1.5]");
            assertThat(ArrowColumns.view(pairs).get(0)).isNull();
            assertThat(ArrowColumns.view(pairs).get(1)).isEqualTo(new byte[] {4, 2});
        }
    }

    @Test
    void takesRowsById(SplittableRandom random) throws Exception {
        ArrowTable table = table("t", 5, "n", random);
        try (VectorSchemaRoot taken = table.take(MemorySegment.ofArray(new int[] {3, -1, 3, 0}), duck.allocator)) {
            assertThat(Duck.rows(taken))
                    .isEqualTo(
                            duck.rows(
                                    "SELECT t.* FROM (VALUES (0, 3), (1, -1), (2, 3), (3, 0)) v(place, id) LEFT JOIN t ON v.id = t.id ORDER BY place"));
        }
        assertThatThrownBy(() -> table.take(MemorySegment.ofArray(new int[] {5}), duck.allocator))
                .hasMessageContaining("the id 5");
    }

    @Test
    void refusesByNameAndType() throws Exception {
        ArrowTable table = duck.query(
                "SELECT [1] AS list, 1::DECIMAL(5, 1) AS tenths, 1::DECIMAL(5, 2) AS cents, 1::UBIGINT AS huge, "
                        + "1::BIGINT AS long, DATE '2020-01-01' AS day, TIMESTAMP '2020-01-01' AS micros, TIMESTAMP_S '2020-01-01' AS seconds, now() AS zoned");
        assertThatThrownBy(() -> table.sort("list")).hasMessageContainingAll("'list'", "List");
        assertThatThrownBy(() -> table.join(table, "list", "list")).hasMessageContainingAll("'list'", "List");
        assertThatThrownBy(() -> table.view("absent")).hasMessageContainingAll("'absent'", "'tenths'");
        for (String[] keys : new String[][] {
            {"tenths", "cents"}, {"huge", "long"}, {"day", "long"}, {"micros", "seconds"}, {"micros", "zoned"}
        }) {
            assertThatThrownBy(() -> table.join(table, keys[0], keys[1]))
                    .hasMessageContainingAll(keys[0], keys[1], "cannot be compared");
        }
        assertThatThrownBy(() -> table.sort("long").forEachBatch(duck.allocator, 0, _ -> {}))
                .hasMessageContaining("batchRows is 0");
    }

    @Test
    void leavesNothingAllocatedWhereverItFails(SplittableRandom random) throws Exception {
        ArrowTable table = table("t", 300, "n", random);
        ArrowJoin join = table.join(table, "id", "id").kind(JoinKind.LEFT);
        for (long limit = 0; limit < 30_000; limit += 997) {
            try (BufferAllocator small = duck.allocator.newChildAllocator("small", 0, limit)) {
                assertThatThrownBy(() -> join.run(small)).isInstanceOf(OutOfMemoryException.class);
            }
        }
        assertThatThrownBy(() -> join.forEachBatch(duck.allocator, 10, _ -> {
                    throw new IllegalStateException("enough");
                }))
                .hasMessage("enough");
    }
}

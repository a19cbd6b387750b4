package io.lanework.arrow;

import static io.lanework.joins.Comparison.GREATER;
import static io.lanework.joins.Comparison.LESS;
import static io.lanework.joins.Comparison.LESS_OR_EQUAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.JoinKind;
import io.lanework.joins.Residual;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import io.lanework.sort.SortOrder;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarBinaryVector;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dictionaries, runs and views give the answers of plain columns, and are read where they lie. */
@OnEveryPath
class EncodedColumnsTest {
    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private Duck duck;
    private BufferAllocator allocator;

    @BeforeEach
    void open() throws Exception {
        duck = own(new Duck());
        allocator = duck.allocator;
    }

    @AfterEach
    void close() throws Exception {
        AutoCloseables.close(open);
    }

    private <T extends AutoCloseable> T own(T resource) {
        open.push(resource);
        return resource;
    }

    /** Makes a table of DuckDB's, and returns its rows in random encodings, among others that a filter drops. */
    private ArrowTable table(String name, String key, SplittableRandom random) throws Exception {
        duck.execute("SET arrow_output_version = '1.4'; SET produce_arrow_string_view = " + random.nextBoolean());
        duck.execute("CREATE TABLE all_" + name + " AS SELECT " + key
                + " AS k, i AS id, (h % 5)::UTINYINT AS few, repeat('ab', n % 11) AS text"
                + " FROM (SELECT *, IF(h < 200, h, NULL) AS n FROM (SELECT i, (hash(i + " + random.nextInt()
                + "::BIGINT * 1000) % 220)::BIGINT AS h FROM range(" + random.nextInt(100, 256) + ") t(i)))");
        ArrowTable table = own(new RandomEncodings(random, allocator))
                .of(duck.query("FROM all_" + name).vectors());
        int filters = random.nextInt(3);
        duck.execute("CREATE VIEW " + name + " AS FROM all_" + name
                + List.of("", " WHERE few > 0", " WHERE few > 0 AND text < 'abababab'")
                        .get(filters));
        ArrowTable some = filters == 0 ? table : table.filter("few", GREATER, 0);
        return filters < 2 ? some : some.filter(Predicates.into(Arena.ofAuto()).less(some.view("text"), "abababab"));
    }

    private List<String> rows(VectorSchemaRoot batch) {
        try (batch) {
            batch.getFieldVectors().stream()
                    .filter(vector -> !(vector instanceof RunEndEncodedVector
                            || vector instanceof Float2Vector)) // beyond Arrow's validator
                    .forEach(ValueVectorUtility::validateFull);
            return Duck.rows(batch);
        }
    }

    private void assertRows(List<String> found, String sql) throws Exception {
        assertThat(found.stream().sorted().toList())
                .as(sql)
                .isEqualTo(duck.rows(sql).stream().sorted().toList());
    }

    @ParameterizedTest
    @MethodSource("io.lanework.arrow.ArrowTableTest#keys")
    void giveDuckDbsAnswers(String key, SplittableRandom random, Sandbox sandbox) throws Exception {
        ArrowTable left = table("l", key, random).using(sandbox.shrunkWorkspace(random.nextInt(1, 4)));
        ArrowTable right = table("r", key, random);
        assertThat(rows(left.toBatch(allocator))).isEqualTo(duck.rows("FROM l ORDER BY id"));
        assertThat(rows(left.take(new int[] {2, 0}, allocator)))
                .isEqualTo(
                        duck.rows(
                                "FROM (FROM l ORDER BY id LIMIT 3) QUALIFY row_number() OVER (ORDER BY id) <> 2 ORDER BY id DESC"));

        ArrowSort sort = left.sort("few", SortOrder.DESCENDING).then("k");
        List<String> sorted = new ArrayList<>();
        sort.forEachBatch(allocator, 50, batch -> sorted.addAll(Duck.rows(batch)));
        assertThat(rows(sort.run(allocator))).isEqualTo(sorted).isEqualTo(duck.rows("FROM l ORDER BY few DESC, k, id"));

        ArrowGroupBy groups = left.groupBy("k", "few")
                .count("text")
                .max("text")
                .sum("id")
                .onlyWhere(Predicates.into(Arena.ofAuto()).greater(left.view("id"), 40));
        String grouped =
                "SELECT k, few, count(text), max(text), (sum(id) FILTER (id > 40))::BIGINT FROM l GROUP BY ALL";
        assertRows(rows(groups.run(allocator)), grouped);
        assertThat(rows(groups.sort("k").then("few").run(allocator)))
                .isEqualTo(duck.rows(grouped + " ORDER BY k, few"));
        assertRows(
                rows(left.groupBy().count().countDistinct("k").run(allocator)),
                "SELECT count(*), count(DISTINCT k) FROM l");

        ArrowJoin join = left.join(right, "k", "k").where("few", LESS, "few").kind(JoinKind.FULL);
        String joined = "FROM l FULL JOIN r ON l.k = r.k AND l.few < r.few";
        assertRows(rows(join.run(allocator)), joined);
        List<String> streamed = new ArrayList<>();
        join.forEachBatch(allocator, 70, batch -> streamed.addAll(Duck.rows(batch)));
        assertRows(streamed, joined);
        assertRows(
                rows(join.groupBy("k_right", "text").count().run(allocator)),
                "SELECT r.k, l.text, count(*) " + joined + " GROUP BY ALL");
        assertRows(
                rows(left.join(right, "k", "k")
                        .where(Residual.compare(left.view("id"), LESS, right.view("id")))
                        .kind(JoinKind.LEFT_SEMI)
                        .run(allocator)),
                "FROM l SEMI JOIN r ON l.k = r.k AND l.id < r.id");
    }

    /** So many rows that workers share each step, and that under the limit the operators spill. The 200 names need all 8 bits of their codes. */
    @ParameterizedTest
    @ValueSource(longs = {1L << 30, 4 << 20})
    @Tag("slow")
    void giveThoseAnswersOnManyRows(long limit, @TempDir Path directory, Sandbox sandbox) throws Exception {
        duck.execute(
                "SET arrow_output_version = '1.4'; SET produce_arrow_string_view = true;"
                        + " CREATE TYPE names AS ENUM (SELECT 'n' || (1000 + i) FROM range(200) t(i) ORDER BY i);"
                        + " CREATE TABLE t AS SELECT i, IF(i % 11 = 0, NULL, 'n' || (1000 + hash(i) % 200))::names AS name,"
                        + " IF(i % 13 = 0, NULL, repeat('x', i % 9) || hash(i // 2) % 100000000) AS text FROM range(100000) t(i)");
        ArrowTable table = duck.query("FROM t")
                .using(sandbox.own(sandbox.parallel(3).memoryLimit(limit).spillDirectory(directory)))
                .filter("name", GREATER, "n1020");
        duck.execute("CREATE VIEW v AS SELECT i, name::TEXT AS name, text FROM t WHERE name::TEXT > 'n1020'");
        assertThat(rows(table.sort("name").then("text").run(allocator)))
                .isEqualTo(duck.rows("FROM v ORDER BY name, text, i"));
        assertRows(
                rows(table.groupBy("text", "name").count().run(allocator)),
                "SELECT text, name, count(*) FROM v GROUP BY ALL");
        ArrowJoin join = table.join(table, "text", "text").and("name", "name").kind(JoinKind.LEFT);
        List<String> streamed = new ArrayList<>();
        join.forEachBatch(allocator, 2048, batch -> streamed.addAll(Duck.rows(batch)));
        // A join that collects its rows needs room for them, whatever it spills.
        for (List<String> found :
                List.of(streamed, rows(join.using(sandbox.workspace(3)).run(allocator)))) {
            assertRows(found, "FROM v a LEFT JOIN v b ON a.text = b.text AND a.name = b.name");
        }
    }

    /** DuckDB has none of these, so Arrow's own getters are the oracle. */
    @Test
    void comeBackAsTheKeysOfGroups(SplittableRandom random) {
        for (ArrowType type : List.of(
                new ArrowType.FixedSizeBinary(1),
                new ArrowType.FixedSizeBinary(3),
                new ArrowType.FixedSizeBinary(16),
                new ArrowType.BinaryView(),
                new ArrowType.FloatingPoint(FloatingPointPrecision.HALF))) {
            FieldVector keys = own(Field.nullable("k", type).createVector(allocator));
            random.ints(60, 0, 100).forEach(row -> {
                byte value = (byte) random.nextInt(1, 9);
                switch (keys) {
                    case Float2Vector halves -> halves.setSafeWithPossibleTruncate(row, value / 3f);
                    case FixedSizeBinaryVector fixed ->
                        fixed.setSafe(row, Arrays.copyOf(new byte[] {value}, fixed.getByteWidth()));
                    default -> ((ViewVarBinaryVector) keys).setSafe(row, Arrays.copyOf(new byte[] {value}, 3 * value));
                }
            });
            keys.setValueCount(100);
            VectorSchemaRoot plain = VectorSchemaRoot.of(keys);
            List<String> expected = Duck.rows(plain).stream().distinct().toList();
            for (int round = 0; round < 4; round++) {
                ArrowTable table = own(new RandomEncodings(random, allocator)).of(plain);
                assertThat(rows(table.groupBy("k").run(allocator))).containsExactlyInAnyOrderElementsOf(expected);
                assertThat(rows(table.groupBy("k").sort("k").run(allocator)))
                        .containsExactlyInAnyOrderElementsOf(expected);
                assertThat(table.join(ArrowTable.of(plain), "k", "k")
                                .kind(JoinKind.LEFT_SEMI)
                                .count())
                        .isEqualTo(100 - keys.getNullCount());
            }
        }
    }

    @Test
    void takeOnlyNullsFromASideWithoutRows() throws Exception {
        duck.execute("SET arrow_output_version = '1.4'; SET produce_arrow_string_view = true");
        ArrowTable none = duck.query("SELECT 1 AS k, 'text' AS text, 'a'::ENUM('a') AS encoded")
                .filter("k", LESS, 0);
        for (ArrowTable right : List.of(none, ArrowTable.of(own(none.toBatch(allocator))))) {
            ArrowJoin join = duck.query("SELECT 1 AS k").join(right, "k", "k").kind(JoinKind.LEFT);
            assertThat(rows(join.run(allocator)))
                    .isEqualTo(rows(join.sort("text").then("encoded").run(allocator)))
                    .containsExactly("[1, null, null, null]");
            assertThat(rows(join.groupBy("text", "encoded")
                            .min("text")
                            .count("text")
                            .run(allocator)))
                    .containsExactly("[null, null, null, 0]");
        }
        assertThat(own(none.groupBy().run(allocator)).getRowCount()).isOne();
    }

    @Test
    void areViewedWhereTheyLieAndOnlyWhileTheyDo() {
        ViewVarCharVector names = own(new ViewVarCharVector("names", allocator));
        names.setSafe(0, "longer than a view holds".getBytes(UTF_8));
        names.setValueCount(1);
        DictionaryEncoding encoding = new DictionaryEncoding(0, false, null);
        IntVector codes = codes(encoding, 0, 0);
        Column view = table(codes, names).view("c");
        assertThat(view.codes().orElseThrow().values().address()).isEqualTo(codes.getDataBufferAddress());
        Column taken = Selections.take(view, new int[] {1}, Arena.ofAuto());
        assertThat(taken.bytes(0).address())
                .isEqualTo(names.getDataBuffers().getFirst().memoryAddress());

        names.reset(); // keeps the views' own buffer, and frees the others
        names.setSafe(0, "as long as the other name".getBytes(UTF_8));
        names.setValueCount(1);
        assertThatIllegalStateException().isThrownBy(() -> taken.getString(0)).withMessageContaining("column 'c'");
    }

    @Test
    void nameTheColumnOfACodeThatIsOutOfRange() {
        for (boolean ordered : new boolean[] {false, true}) {
            ArrowTable table = table(codes(new DictionaryEncoding(0, ordered, null), 0, 7), words(3, rank -> rank));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> table.toBatch(allocator))
                    .withMessageContainingAll("'c'", "is 7", "3 entries");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> table.filter("c", LESS, word(1)))
                    .withMessageContainingAll("'c'", "is 7", "3 entries");
        }
    }

    /** Work is counted in looks at the cancel flag, of which there is one for each 1,024 rows or entries. */
    @ParameterizedTest
    @CsvSource({"false, 1", "true, 1", "true, 7"})
    void letNoSmallBatchPayForALargeDictionary(boolean ordered, int step) {
        int entries = 100_000;
        FieldVector words = words(entries, rank -> rank * step % entries);
        AtomicInteger looks = new AtomicInteger();
        for (int batch = 0; batch < 2; batch++) {
            ArrowTable table = table(codes(new DictionaryEncoding(0, ordered, null), 99_999, batch, 50_000), words)
                    .using(Workspace.temporary().cancelledWhen(() -> looks.incrementAndGet() < 0));
            for (Supplier<VectorSchemaRoot> call : List.<Supplier<VectorSchemaRoot>>of(
                    () -> table.filter("c", LESS_OR_EQUAL, word(50_000 * step % entries))
                            .toBatch(allocator),
                    () -> table.sort("c").run(allocator),
                    () -> table.groupBy("c").max("c").run(allocator),
                    () -> table.join(table, "c", "c").run(allocator))) {
                looks.set(0);
                assertThat(rows(call.get())).hasSizeBetween(2, 3);
                assertThat(batch == 0 ? 0 : looks.get()).isLessThan(entries / 1024);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 1000})
    void followAnOrderedDictionaryThatIsOverwrittenBetweenTwoTables(int entries) {
        VarCharVector words = words(entries, rank -> rank);
        IntVector codes = codes(new DictionaryEncoding(0, true, null), 2, 0, 1);
        assertThat(rows(table(codes, words).filter("c", LESS, word(2)).toBatch(allocator)))
                .containsExactly("[" + word(0) + "]", "[" + word(1) + "]");
        words.getDataBuffer().setBytes(words.getStartOffset(1), (word(2) + word(1)).getBytes(UTF_8));
        assertThat(rows(table(codes, words).filter("c", LESS, word(2)).toBatch(allocator)))
                .containsExactly("[" + word(0) + "]");
        words.getDataBuffer().setBytes(0, word(2).getBytes(UTF_8));
        assertThat(rows(table(codes, words).groupBy().min("c").max("c").run(allocator)))
                .containsExactly("[" + word(2) + ", " + word(1) + "]");
    }

    private static String word(int number) {
        return "w" + (1_000_000 + number);
    }

    private VarCharVector words(int count, IntUnaryOperator numberOfRank) {
        VarCharVector words = own(new VarCharVector("words", allocator));
        IntStream.range(0, count)
                .forEach(rank ->
                        words.setSafe(rank, word(numberOfRank.applyAsInt(rank)).getBytes(UTF_8)));
        words.setValueCount(count);
        return words;
    }

    private IntVector codes(DictionaryEncoding encoding, int... values) {
        IntVector codes = own(new IntVector("c", new FieldType(true, encoding.getIndexType(), encoding), allocator));
        IntStream.range(0, values.length).forEach(row -> codes.setSafe(row, values[row]));
        codes.setValueCount(values.length);
        return codes;
    }

    private static ArrowTable table(FieldVector codes, FieldVector entries) {
        return ArrowTable.of(
                VectorSchemaRoot.of(codes),
                new DictionaryProvider.MapDictionaryProvider(
                        new Dictionary(entries, codes.getField().getDictionary())));
    }
}

package io.lanework.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.Comparison;
import io.lanework.joins.JoinKind;
import io.lanework.kernels.Workspace;
import io.lanework.sort.SortOrder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables that are too large for a nested loop, and so are shared among workers and spilled, against DuckDB. */
@OnEveryPath
@Tag("slow")
class LargeTablesTest {
    private static final int ROWS = 70_000;

    private static final Map<Comparison, String> SIGNS = Map.of(
            Comparison.LESS,
            "<",
            Comparison.LESS_OR_EQUAL,
            "<=",
            Comparison.GREATER,
            ">",
            Comparison.GREATER_OR_EQUAL,
            ">=");

    private static final List<String> KEYS = List.of(
            "0",
            "n % 3",
            "'key ' || n % 500 || repeat('s', n % 500 % 20)",
            "('k' || n % 3)::ENUM('k0', 'k1', 'k2')",
            "n * 1000003");

    @TempDir
    Path directory;

    private Duck duck;

    @BeforeEach
    void open() throws SQLException {
        duck = new Duck();
    }

    @AfterEach
    void close() throws SQLException {
        duck.close();
    }

    /** Expressions that never fall as n goes from 0 to 30,000, and reach the extremes of their types. */
    static List<String> values() {
        return List.of(
                "CASE WHEN n < 9 THEN -9223372036854775808 WHEN n > 29990 THEN 9223372036854775807 ELSE (n - 15000) * 600000000000000 END::BIGINT",
                "CASE WHEN n < 9 THEN -2147483648 WHEN n > 29990 THEN 2147483647 ELSE n END::INT",
                "CASE WHEN n > 29990 THEN 18446744073709551615 ELSE n::HUGEINT * 600000000000000 END::UBIGINT",
                "CASE WHEN n < 9 THEN '-inf' WHEN n > 29990 THEN 'nan' WHEN n > 29980 THEN 'inf' WHEN n = 14999 THEN '-0' ELSE (n - 15000) / 3 END::DOUBLE",
                "CASE WHEN n > 29990 THEN 'nan' ELSE (n - 15000) / 4 END::FLOAT",
                "((n - 15000)::HUGEINT * 6000000000000000000000000000000)::DECIMAL(38, 3)",
                "((n - 15000) / 4)::DECIMAL(12, 2)",
                "IF(n < 9, '', IF(n < 15000, '', 'a shared prefix é ') || lpad(n::TEXT, 5, '0') || repeat('z', n % 17))");
    }

    private static <T> T any(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Workspace anyWorkspace(SplittableRandom random, Sandbox sandbox) {
        Workspace.Builder builder = sandbox.parallel(random.nextInt(1, 4)).cacheSizes(128 << 10, 1 << 20);
        return sandbox.own(
                random.nextBoolean() ? builder : builder.memoryLimit(3 << 20).spillDirectory(directory));
    }

    /** Has an id, a key, a value, and an upper value that is near that, and sometimes below it. */
    private ArrowTable table(String name, String key, String value, boolean inOrder, SplittableRandom random)
            throws Exception {
        duck.execute("SET arrow_output_version = '1.4'; SET produce_arrow_string_view = " + random.nextBoolean());
        duck.execute("""
                CREATE OR REPLACE TABLE %s AS WITH drawn AS (
                  SELECT i, (hash(i, %d) %% 30001)::BIGINT AS a, (hash(i, %d) %% 30001)::BIGINT AS b FROM range(%d) t(i))
                SELECT row_number() OVER (ORDER BY %s) AS id, IF(i %% 97 = 0, NULL, %s) AS k, IF(i %% 89 = 0, NULL, %s) AS v,
                  IF(i %% 83 = 0, NULL, %s) AS upper FROM drawn ORDER BY id""".formatted(
                        name,
                        random.nextInt(),
                        random.nextInt(),
                        ROWS,
                        inOrder ? "a, i" : "i",
                        with(key, "b"),
                        with(value, "a"),
                        with(value, "greatest(0, least(30000, a + b % 4 - 1))")));
        return duck.query("FROM " + name);
    }

    private static String with(String expression, String n) {
        return expression.replaceAll("\\bn\\b", "(" + n + ")");
    }

    private void assertRows(VectorSchemaRoot found, String sql, Object description) throws Exception {
        try (found) {
            assertThat(Duck.rows(found).equals(duck.rows(sql)))
                    .as("%s%n%s", sql, description)
                    .isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("values")
    void joinsAsOf(String value, SplittableRandom random, Sandbox sandbox) throws Exception {
        for (boolean inOrder : new boolean[] {true, false}) {
            String key = any(KEYS, random);
            Comparison comparison = any(SIGNS.keySet().stream().sorted().toList(), random);
            String sign = SIGNS.get(comparison);
            ArrowJoin join = table("l", key, value, inOrder, random)
                    .using(anyWorkspace(random, sandbox))
                    .join(table("r", key, value, inOrder, random).filter("id", Comparison.GREATER, 99), "k", "k")
                    .asOf("v", comparison, "v")
                    .kind(JoinKind.LEFT);
            assertRows(
                    join.select("id", "id_right").sort("id").run(duck.allocator),
                    "SELECT l.id, r.id FROM l ASOF LEFT JOIN (SELECT k, v, %s(id) AS id FROM r WHERE id > 99 GROUP BY ALL) r ON l.k = r.k AND l.v %s r.v ORDER BY 1"
                            .formatted(sign.startsWith(">") ? "max" : "min", sign),
                    join.explain());
        }
    }

    @ParameterizedTest
    @MethodSource("values")
    void joinsOnRanges(String value, SplittableRandom random, Sandbox sandbox) throws Exception {
        ArrowTable left = table("l", "n % 2", value, false, random).using(anyWorkspace(random, sandbox));
        ArrowTable right = table("r", "n % 2", value, false, random);
        for (String end : List.of("v", "upper")) { // a point in an interval, and two that overlap
            Comparison above = random.nextBoolean() ? Comparison.GREATER : Comparison.GREATER_OR_EQUAL;
            Comparison below = random.nextBoolean() ? Comparison.LESS : Comparison.LESS_OR_EQUAL;
            boolean hasKey = random.nextBoolean();
            ArrowJoin join = (hasKey ? left.join(right, "k", "k") : left.joinWithoutKeys(right))
                    .where(end, above, "v")
                    .where("v", below, "upper")
                    .kind(JoinKind.LEFT);
            // DuckDB would test all pairs of one key, so the keys are compared last.
            String pairs =
                    "SELECT l.id, r.id AS partner, l.k = r.k AS same FROM l JOIN r ON l.%s %s r.v AND l.v %s r.upper"
                            .formatted(end, SIGNS.get(above), SIGNS.get(below));
            duck.execute("CREATE OR REPLACE TABLE pairs AS " + pairs);
            assertRows(
                    join.groupBy("id")
                            .count("id_right")
                            .sum("id_right")
                            .sort("id")
                            .run(duck.allocator),
                    "SELECT l.id, count(partner), sum(partner)::BIGINT FROM l LEFT JOIN (FROM pairs WHERE %s) USING (id) GROUP BY ALL ORDER BY 1"
                            .formatted(hasKey ? "same" : "true"),
                    join.explain());
        }
    }

    @ParameterizedTest
    @MethodSource("values")
    void sortsAndGroups(String value, SplittableRandom random, Sandbox sandbox) throws Exception {
        ArrowTable table = table("t", any(KEYS, random), value, random.nextBoolean(), random)
                .using(anyWorkspace(random, sandbox));

        List<String> sorted = new ArrayList<>();
        table.sort("k")
                .then("v", SortOrder.DESCENDING.nullsFirst())
                .forEachBatch(duck.allocator, 5000, batch -> sorted.addAll(Duck.rows(batch)));
        assertThat(sorted.equals(duck.rows("SELECT id, k::TEXT, v, upper FROM t ORDER BY t.k, v DESC NULLS FIRST, id")))
                .isTrue();

        assertRows(
                table.groupBy("v")
                        .min("id")
                        .as("first")
                        .countDistinct("k")
                        .countDistinct("upper")
                        .median("id")
                        .select("first", "countDistinct(k)", "countDistinct(upper)", "median(id)")
                        .sort("first")
                        .run(duck.allocator),
                "SELECT min(id), count(DISTINCT k), count(DISTINCT upper), median(id) FROM t GROUP BY v ORDER BY 1",
                value);
    }
}

package io.lanework.arrow;

import static io.lanework.joins.Comparison.GREATER;
import static io.lanework.joins.Comparison.LESS;
import static io.lanework.sort.SortOrder.DESCENDING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.JoinKind;
import io.lanework.kernels.Predicates;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnEveryPath
class ChainTest {
    private Duck duck;

    @BeforeEach
    void open() throws SQLException {
        duck = new Duck();
    }

    @AfterEach
    void close() throws SQLException {
        duck.close();
    }

    private void assertRows(ArrowRows rows, String sql) throws Exception {
        List<String> streamed = new ArrayList<>();
        rows.toTable().forEachBatch(duck.allocator, 37, batch -> {
            assertThat(streamed.size() % 37).isZero();
            streamed.addAll(Duck.rows(batch));
        });
        try (VectorSchemaRoot batch = rows.toTable().toBatch(duck.allocator)) {
            assertThat(Duck.rows(batch)).as(sql).isEqualTo(streamed).isEqualTo(duck.rows(sql));
        }
    }

    @Test
    void anyStepFollowsAnyOtherAsInDuckDb(SplittableRandom random) throws Exception {
        for (int turn = 0; turn < 12; turn++) {
            duck.execute("SET arrow_output_version = '1.4'; SET produce_arrow_string_view = " + random.nextBoolean());
            duck.execute(
                    "CREATE OR REPLACE TABLE t AS SELECT (i * 37) % 250 AS id, nullif(hash(i) % 9, 0)::BIGINT AS n,"
                            + " repeat('word', i % 5) || nullif(i % 13, 0) AS text FROM range(250) t(i)");
            duck.execute(
                    "CREATE OR REPLACE TABLE r AS SELECT i % 7 AS key, 'a longer name ' || i AS name FROM range(20) t(i)");
            try (RandomEncodings encodings = new RandomEncodings(random, duck.allocator)) {
                ArrowRows rows = encodings.of(duck.query("FROM t").vectors());
                ArrowGroupBy names = encodings
                        .of(duck.query("FROM r").vectors())
                        .groupBy("key")
                        .max("name")
                        .as("name");
                for (int i = 0; i < 8; i++) {
                    Step step = stepAfter(rows, names, random);
                    duck.execute("CREATE OR REPLACE TABLE t AS " + step.sql);
                    rows = step.rows;
                    assertRows(rows, "FROM t -- " + step.sql);
                }
            }
        }
    }

    private record Step(ArrowRows rows, String sql) {}

    /** Each step keeps the three columns. The id stays unique, and sorting by it settles the order after a join or a grouping. */
    private static Step stepAfter(ArrowRows rows, ArrowGroupBy names, SplittableRandom random) {
        int number = random.nextInt(250);
        return switch (random.nextInt(7)) {
            case 0 -> new Step(rows.filter("id", GREATER, number / 4), "FROM t WHERE id > " + number / 4);
            case 1 -> new Step(rows.limit(number + 20), "FROM t LIMIT " + (number + 20));
            case 2 -> new Step(rows.sort("text", DESCENDING).then("id"), "FROM t ORDER BY text DESC NULLS LAST, id");
            case 3 ->
                new Step(
                        rows.join(names, "n", "key")
                                .kind(JoinKind.LEFT)
                                .filter("id", LESS, 240)
                                .select("id", "n", "name")
                                .groupBy("id", "n")
                                .min("name")
                                .as("text")
                                .sort("id"),
                        "SELECT id, n, (SELECT max(name) FROM r WHERE key = n) AS text FROM t WHERE id < 240 ORDER BY id");
            case 4 ->
                new Step(
                        rows.groupBy("text", "n")
                                .max("id")
                                .as("id")
                                .filter("id", GREATER, 30)
                                .select("id", "n", "text")
                                .sort("id", DESCENDING),
                        "SELECT max(id) AS id, n, text FROM t GROUP BY ALL HAVING max(id) > 30 ORDER BY 1 DESC");
            case 5 ->
                new Step(
                        rows.groupBy("text")
                                .min("id")
                                .as("least")
                                .join(rows, "least", "id")
                                .select("id", "n", "text")
                                .sort("id"),
                        "FROM t WHERE id IN (SELECT min(id) FROM t GROUP BY text) ORDER BY id");
            default -> {
                ArrowTable table = rows.toTable();
                yield new Step(
                        table.filter(Predicates.into(Arena.ofAuto()).notEqual(table.view("n"), 3)),
                        "FROM t WHERE n <> 3");
            }
        };
    }

    @Test
    void limitsAtEveryEdge(Sandbox sandbox, @TempDir Path directory) throws Exception {
        duck.execute("CREATE TABLE t AS SELECT i AS id, (hash(i) % 50)::INT AS n, [i] AS list FROM range(3000) t(i)");
        ArrowTable table = duck.query("FROM t")
                .using(sandbox.own(sandbox.shrunk(2).memoryLimit(400_000).spillDirectory(directory)));
        for (int count : new int[] {0, 1, 64, 1024, 1025, 2999, 3000, Integer.MAX_VALUE}) {
            assertRows(table.limit(count), "FROM t LIMIT " + count);
            assertRows(table.filter("n", LESS, 25).limit(count), "FROM t WHERE n < 25 LIMIT " + count);
            assertRows(
                    table.filter("n", LESS, 25).sort("n").limit(count),
                    "FROM t WHERE n < 25 ORDER BY n, id LIMIT " + count);
            assertRows(table.filter("n", LESS, 0).sort("n").limit(count), "FROM t LIMIT 0");
            assertThat(table.join(table, "id", "id").limit(count).size()).isEqualTo(Math.min(count, 3000));
        }
    }

    @Test
    void refusesBadStepsByName() throws Exception {
        ArrowTable table = duck.query("SELECT 1 AS a, 2 AS b");
        assertThatThrownBy(() -> table.limit(-1)).hasMessageContaining("count is -1");
        assertThatThrownBy(table::select).hasMessageContaining("at least one");
        assertThatThrownBy(() -> table.select("a", "a")).hasMessageContaining("named once");
        assertThatThrownBy(() -> table.select("a").sort("b")).hasMessageContainingAll("'b'", "'a'");
        assertThatThrownBy(() -> table.sort("a").limit(1).vectors()).hasMessageContaining("toBatch");
        ArrowTable top = table.sort("a").limit(1);
        table.vectors().clear();
        assertThatThrownBy(() -> top.toBatch(duck.allocator)).isInstanceOf(IllegalStateException.class);
    }
}

package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringWriter;
import java.nio.file.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BroadcastTest extends ComparedWithSpark {
    /** Puts a join below a shuffled one, which reads its columns. Its first column must be {@code id}. */
    private static String readInColumns(String join) {
        return "SELECT j.*, other.s FROM (" + join + ") j FULL JOIN r other ON j.id = other.id";
    }

    @ParameterizedTest
    @CsvSource({
        "INNER, r, l.s = r.s",
        "INNER, l, l.f = r.f AND l.n = r.i AND (l.id > r.id OR l.flag)",
        "LEFT, r, l.wide = r.wide AND l.d >= r.f",
        "RIGHT, l, l.i = r.n"
    })
    void joinsPairsByEachType(String type, String built, String on) {
        String join = "SELECT /*+ BROADCAST(%s) */ l.id, l.tiny, r.flag, r.day, r.cents FROM l %s JOIN r ON %s"
                .formatted(built, type, on);
        assertThat(nodeNames(assertColumnar(readInColumns(join))))
                .contains("LaneworkBroadcastHashJoin", "LaneworkBroadcastExchange")
                .containsOnlyOnce("ColumnarToRow")
                .doesNotContain("RowToColumnar");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SEMI", "ANTI"})
    void filtersByATable(String type) {
        String sql = readInColumns(
                "SELECT /*+ BROADCAST(r) */ l.* FROM l " + type + " JOIN r ON l.day = r.day AND r.id <> l.id");
        assertColumnar(sql);
        set("spark.sql.adaptive.enabled", false);
        assertThat(nodeNames(assertAgrees(sql))).contains("BroadcastHashJoin", "BroadcastExchange");
    }

    /** A limit gives rows, so Spark builds its own table first: a dense one, a sparse one, and one for any key. */
    @ParameterizedTest
    @ValueSource(strings = {"tiny", "time", "s"})
    void takesTheRowsOfSparksOwnTable(String key) {
        String join =
                "SELECT /*+ BROADCAST(b) */ l.id, b.s, b.wide FROM l LEFT JOIN (SELECT * FROM r LIMIT 9000) b USING (%s)"
                        .formatted(key);
        assertThat(nodeNames(assertColumnar(readInColumns(join)))).contains("BroadcastExchange");
    }

    @ParameterizedTest
    @ValueSource(strings = {"WHERE n IS NOT NULL", "WHERE n IS NOT NULL LIMIT 9000", "", "LIMIT 9000", "WHERE id < 0"})
    void meetsNullsAsNotInDoes(String some) {
        Dataset<Row> query =
                assertAgrees(readInColumns("SELECT id, n FROM l WHERE n NOT IN (SELECT n FROM r " + some + ")"));
        if (some.contains("NULL")) {
            assertThat(nodeNames(query)).contains("LaneworkBroadcastHashJoin");
        }
    }

    @Test
    void buildsOneTableForAllTasksAndFreesIt() {
        set("spark.sql.files.maxPartitionBytes", "64k");
        Dataset<Row> query =
                assertColumnar(readInColumns("SELECT /*+ BROADCAST(r) */ l.id, r.i FROM l LEFT JOIN r USING (n)"));
        SparkPlan join = Sessions.joins(query).getLast();
        assertThat(join.executeColumnar().getNumPartitions()).isGreaterThan(2);
        assertThat(join.longMetric("numBuildRows").value()).isBetween(500L, 700L);
        assertThat(SparkEnv.get().memoryManager().offHeapStorageMemoryUsed()).isPositive();
        Sessions.await(() -> SparkEnv.get().memoryManager().offHeapStorageMemoryUsed() == 0);
    }

    @Test
    void sharesOneBroadcastWithAJoinOfSparks() {
        String join = "SELECT /*+ BROADCAST(r) */ l.id, r.s AS text FROM l JOIN r USING (n)";
        assertThat(nodeNames(assertAgrees(readInColumns(join) + " UNION ALL SELECT *, NULL FROM (" + join + ")")))
                .contains("BroadcastHashJoin", "LaneworkBroadcastHashJoin", "ReusedExchange")
                .containsOnlyOnce("LaneworkBroadcastExchange");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT i FROM r WHERE id = 0", "SELECT a.i FROM r a JOIN r b USING (n) WHERE b.id = 0"})
    void prunesPartitionsByItsBroadcast(String dimension, @TempDir Path files) {
        stock.sql("SELECT id, id % 4 AS part FROM range(40)")
                .write()
                .partitionBy("part")
                .parquet(files.resolve("parts").toString());
        view("parts", files.resolve("parts"));
        Dataset<Row> query = assertColumnar(readInColumns(
                "SELECT /*+ BROADCAST(d) */ parts.id FROM parts JOIN (" + dimension + ") d ON part = d.i"));
        assertThat(Sessions.nodes(query).stream()
                        .filter(node -> node.metrics().contains("numFiles")
                                && node.toString().contains("dynamicpruning"))
                        .map(node -> node.longMetric("numPartitions").value()))
                .containsExactly(1L);
        assertThat(query.queryExecution().executedPlan().toString())
                .containsPattern("ReusedExchange .*LaneworkBroadcastExchange");
    }

    /** Spark drops a sort or a grouping of what it takes for a single row. */
    @Test
    void reportsRowsAndNotBlocks() {
        set("spark.sql.files.minPartitionNum", 1);
        Dataset<Row> query = assertAgrees(
                "SELECT /*+ BROADCAST(r) */ DISTINCT r.flag FROM (SELECT min(n) AS n FROM l) JOIN r USING (n)");
        assertThat(Sessions.nodes(query).stream()
                        .filter(BroadcastQueryStageExec.class::isInstance)
                        .map(stage -> ((BroadcastQueryStageExec) stage)
                                .getRuntimeStatistics()
                                .rowCount()
                                .get()
                                .longValue()))
                .containsExactly(stock.sql("SELECT count(n) FROM r").first().getLong(0));
    }

    @Test
    void staysWithSparkAndSaysWhy(@TempDir Path files) {
        stock.sql("SELECT n, repeat('x', 8000) || n AS text FROM r WHERE n > 0")
                .write()
                .parquet(files.resolve("texts").toString());
        view("texts", files.resolve("texts"));
        StringWriter log = Sessions.captureLog();
        String join = "SELECT /*+ BROADCAST(b) */ l.id, b.text FROM l JOIN texts b USING (n)";
        assertThat(nodeNames(assertAgrees(join))).contains("BroadcastHashJoin");
        set("spark.lanework.memoryPerTask", "4m");
        assertThat(nodeNames(assertAgrees(readInColumns(join)))).contains("BroadcastHashJoin");
        set("spark.lanework.broadcastJoin.enabled", false);
        assertThat(nodeNames(assertAgrees(readInColumns(join)))).contains("BroadcastHashJoin", "BroadcastExchange");
        assertThat(log.toString())
                .contains("works on rows", "memoryPerTask is 4194304", "broadcastJoin.enabled is false");
    }
}

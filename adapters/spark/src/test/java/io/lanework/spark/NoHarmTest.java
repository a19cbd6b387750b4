package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.spark.internal.exchange.LaneworkExchangeExec;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.sort.SerializedShuffleHandle;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a query must keep of Spark's own behaviour, beside its rows. */
class NoHarmTest extends ComparedWithSpark {
    @Test
    void changesNothingOnAnUnknownSpark() {
        StringWriter log = Sessions.captureLog();
        SparkSession later = Sessions.stock("local[2, 2]")
                .withExtensions(new LaneworkExtensions("4.20.0"))
                .create();
        Dataset<Row> query = later.sql("SELECT * FROM range(0, 9, 1, 2) JOIN range(0, 9, 1, 3) USING (id)");
        assertThat(query.collectAsList()).hasSize(9);
        assertThat(nodeNames(query)).noneMatch(name -> name.startsWith("Lanework"));
        assertThat(log.toString()).containsOnlyOnce("this is 4.20.0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT n, r.s FROM l JOIN r USING (n)",
                "SELECT /*+ REPARTITION(3, n) */ * FROM (SELECT n, count(*) FROM l JOIN r USING (n) GROUP BY n) JOIN r USING (n)"
            })
    void writesKeysInTheOrderThatSparkDoes(String sql, @TempDir Path files) {
        set("spark.sql.adaptive.coalescePartitions.enabled", false);
        assertThat(writtenKeys(lanework, sql, files.resolve("ours")))
                .isEqualTo(writtenKeys(stock, sql, files.resolve("sparks")));
    }

    private static List<Row> writtenKeys(SparkSession spark, String sql, Path files) {
        spark.sql(sql).write().parquet(files.toString());
        return stock.read()
                .parquet(files.toString())
                .selectExpr("left(_metadata.file_name, 10) AS file", "_metadata.row_index AS place", "n")
                .orderBy("file", "place")
                .collectAsList();
    }

    /** The plan of such a writer has only the query. */
    @Test
    void leavesAJoinThatADataSourceWrites() {
        StringWriter log = Sessions.captureLog();
        lanework.sql("SELECT flag, count(*) FROM (SELECT r.flag FROM l JOIN r USING (n)) GROUP BY 1")
                .write()
                .format("noop")
                .mode("append")
                .save();
        assertThat(log.toString()).doesNotContain("SortMergeJoin");
        lanework.sql("SELECT n FROM l JOIN r USING (n)")
                .write()
                .format("noop")
                .mode("append")
                .save();
        assertThat(log.toString()).contains("its rows are written");
    }

    /** Spark drops these sorts, since its join has the order. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT /*+ BROADCAST(c) */ l.n, spark_partition_id() FROM l JOIN r ON l.n = r.n LEFT JOIN r c ON l.id = c.id SORT BY l.n",
                "SELECT a.n, 0 FROM (SELECT n FROM l LIMIT 9000) a JOIN (SELECT n FROM r LIMIT 9000) b ON a.n = b.n ORDER BY a.n"
            })
    void keepsAnOrderThatWasAskedFor(String sql) {
        assertThat(lanework.sql(sql).collectAsList())
                .isNotEmpty()
                .isEqualTo(stock.sql(sql).collectAsList());
    }

    /** Spark does not shuffle a union of inputs that are partitioned alike. */
    @Test
    void groupsAUnionOfJoins() {
        assertAgrees(
                "SELECT n, count(*) FROM (SELECT n FROM l SEMI JOIN r USING (n) UNION ALL SELECT n FROM l ANTI JOIN r USING (n) UNION ALL SELECT n FROM r SEMI JOIN l USING (n)) GROUP BY n");
    }

    @Test
    void broadcastsWhatSparkDoesOfManySmallBlocks(@TempDir Path files) {
        String columns =
                IntStream.range(0, 12).mapToObj(i -> "id + " + i + " AS c" + i).collect(Collectors.joining(", "));
        stock.sql("SELECT " + columns + " FROM range(0, 400, 1, 4)")
                .write()
                .parquet(files.resolve("numbers").toString());
        view("numbers", files.resolve("numbers"));
        set("spark.sql.shuffle.partitions", 100);
        String sql = "SELECT numbers.* FROM numbers JOIN l ON c0 = id";
        for (int threshold : List.of(400 * 104 - 1, 400 * 104)) {
            set("spark.sql.adaptive.autoBroadcastJoinThreshold", threshold);
            for (SparkSession spark : List.of(stock, lanework)) {
                Dataset<Row> query = spark.sql(sql);
                assertThat(query.collectAsList()).hasSize(400);
                assertThat(Sessions.joins(query).getFirst().nodeName().contains("Broadcast"))
                        .isEqualTo(threshold == 400 * 104);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5000})
    void leavesLongStringsWithManyMatches(int rows) {
        assertThat(nodeNames(assertAgrees("""
                SELECT sum(length(s)) FROM (SELECT -id AS k, repeat(string(id %% 2), IF(id < 2, 1000000, 1)) AS s FROM range(0, %d, 1, 2))
                JOIN (SELECT -(id %% 2) AS k FROM range(0, 60, 1, 2)) USING (k)
                """.formatted(rows)))).contains("SortMergeJoin");
    }

    @Test
    void copiesNoWideRowsForAFilterToDrop() {
        String sql = "SELECT a.id, b.%s FROM l a JOIN r b ON a.n = b.n AND (a.id > b.id OR a.flag)";
        assertThat(nodeNames(assertAgrees(sql.formatted("s")))).contains("SortMergeJoin");
        assertColumnar(sql.formatted("day"));
    }

    @Test
    void replacesTheJoinsOfASubqueryThatSharesTheirShuffles() {
        Dataset<Row> query = assertColumnar("""
                SELECT r.i, sum(l.id) FROM l JOIN r USING (n) GROUP BY r.i HAVING sum(l.id) > (SELECT avg(l.id + r.i) FROM l JOIN r USING (n))
                """);
        String plans = query.queryExecution().executedPlan().toString();
        assertThat(plans)
                .contains("ReusedExchange")
                .containsSubsequence("Subquery", "== Final Plan ==", "LaneworkHashJoin", "== Initial Plan ==");
    }

    @Test
    void spillsAChainOfJoinsInOneTask() {
        set("spark.lanework.memoryPerTask", "4m");
        set("spark.sql.shuffle.partitions", 1);
        String joins = IntStream.range(0, 8)
                .mapToObj(i -> " JOIN t t" + i + " USING (k)")
                .collect(Collectors.joining());
        String sum = IntStream.range(0, 8).mapToObj(i -> "t" + i + ".v").collect(Collectors.joining(" + "));
        Dataset<Row> query = assertColumnar(
                "WITH t AS (SELECT xxhash64(id) AS k, id AS v FROM range(0, 150000, 1, 2)) SELECT count(*), sum(" + sum
                        + ") FROM t" + joins);
        assertThat(Sessions.joins(query))
                .hasSize(8)
                .anyMatch(join -> join.longMetric("spillSize").value() > 0);
    }

    /** The join, the aggregate and the writer of the next shuffle share the task's memory. */
    @Test
    void sortsMoreBlocksThanATaskHasMemoryFor() {
        set("spark.sql.shuffle.partitions", 20);
        Dataset<Row> query = assertColumnar("""
                WITH t AS (SELECT xxhash64(id) AS k, sha2(string(id), 512) AS s FROM range(0, 500000, 1, 2))
                SELECT count(*), sum(hash(s)) FROM (SELECT a.s FROM t a JOIN t b USING (k) GROUP BY a.s)""");
        assertThat(Sessions.nodes(query))
                .filteredOn(LaneworkExchangeExec.class::isInstance)
                .anyMatch(exchange -> exchange.longMetric("dataSize").value() > 48 << 20
                        && ((LaneworkExchangeExec) exchange).shuffleDependency().shuffleHandle()
                                instanceof SerializedShuffleHandle);
    }

    @Test
    void reusesAShuffleThatOneOfSparksOperatorsReadsToo() {
        assertThat(nodeNames(assertAgrees("""
                WITH t AS (SELECT n, id FROM r WHERE n > 0)
                SELECT a.id, b.place FROM t a JOIN (SELECT n, rank() OVER (PARTITION BY n ORDER BY id) AS place FROM t) b USING (n)
                """)))
                .containsOnlyOnce("LaneworkExchange")
                .doesNotContain("Exchange");
    }

    /** The second job finds the blocks of each first map task gone, and so runs those again. */
    @ParameterizedTest
    @ValueSource(ints = {3, 50})
    void givesTheSameRowsAndChecksumsWhenAStageRunsAgain(int partitions) {
        set("spark.sql.shuffle.partitions", partitions);
        Dataset<Row> query = assertColumnar("SELECT l.*, r.s FROM l FULL JOIN r USING (n)");
        List<String> rows = Sessions.rows(query);
        MapOutputTrackerMaster outputs = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
        Map<Integer, MapStatus> lost = new HashMap<>();
        for (SparkPlan node : Sessions.nodes(query)) {
            if (node instanceof LaneworkExchangeExec exchange) {
                MapStatus first =
                        outputs.shuffleStatuses().apply(exchange.shuffleId()).mapStatuses()[0];
                outputs.unregisterMapOutput(exchange.shuffleId(), 0, first.location());
                lost.put(exchange.shuffleId(), first);
            }
        }
        assertThat(Sessions.rows(query)).isEqualTo(rows);
        assertThat(lost).hasSize(2).allSatisfy((shuffle, first) -> {
            MapStatus second = outputs.shuffleStatuses().apply(shuffle).mapStatuses()[0];
            assertThat(second.mapId()).isNotEqualTo(first.mapId());
            assertThat(second.checksumValue()).isNotZero().isEqualTo(first.checksumValue());
        });
    }
}

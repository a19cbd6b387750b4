package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.lanework.spark.internal.exchange.LaneworkExchangeExec;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Shuffled joins and their exchanges. */
class ColumnarTest extends ComparedWithSpark {
    @ParameterizedTest
    @CsvSource({
        "INNER, l.s = r.s",
        "LEFT, l.wide = r.wide AND l.d >= r.f",
        "RIGHT, l.i = r.n",
        "FULL, l.cents = r.cents AND l.id > r.id",
        "SEMI, l.tiny = r.tiny AND l.small < r.i",
        "ANTI, l.day = r.day AND l.flag = r.flag AND r.id <> l.id"
    })
    void joinsByEachTypeWithAndWithoutAdaptiveExecution(String type, String on) {
        assertThat(nodeNames(assertColumnar("SELECT * FROM l " + type + " JOIN r ON " + on)))
                .containsOnlyOnce("ColumnarToRow")
                .doesNotContain("RowToColumnar", "Sort");
        set("spark.sql.adaptive.enabled", false);
        assertColumnar("SELECT /*+ SHUFFLE_HASH(r) */ * FROM l " + type + " JOIN r ON " + on);
    }

    /** A float key has both zeros, and a double has NaN. */
    @Test
    void givesEachRowThePartitionThatSparkDoes() {
        set("spark.sql.adaptive.enabled", false);
        for (String keys : List.of("tiny, small, flag, day, time", "s, bytes, cents, wide", "f, d")) {
            assertColumnar(
                    "SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.id, spark_partition_id() FROM r a LEFT JOIN r b USING ("
                            + keys + ")");
        }
    }

    @Test
    void meetsASideThatSparkBucketed() {
        stock.sql("CREATE TABLE buckets USING PARQUET CLUSTERED BY (n) INTO 5 BUCKETS LOCATION '"
                + directory.resolve("buckets") + "' AS SELECT id, n FROM l");
        lanework.sql(
                "CREATE TABLE buckets (id BIGINT, n BIGINT) USING PARQUET CLUSTERED BY (n) INTO 5 BUCKETS LOCATION '"
                        + directory.resolve("buckets") + "'");
        assertThat(nodeNames(assertColumnar("SELECT b.id, r.s FROM buckets b JOIN r ON b.n = r.i")))
                .containsOnlyOnce("LaneworkExchange");
    }

    @Test
    void filtersAndJoinsTwiceWithoutMakingRows() {
        assertThat(nodeNames(assertColumnar("""
                SELECT a.id, b.s, c.wide FROM l a JOIN r b ON a.n = b.n JOIN r c ON a.n = c.n AND b.id <= c.id
                WHERE (a.s LIKE 'é%' OR a.d > a.f OR a.cents IN (0, 1.25)) AND NOT b.s LIKE '%11%' AND c.day < DATE '2029-01-01' AND c.wide <= 0
                """)))
                .containsOnlyOnce("ColumnarToRow")
                .doesNotContain("RowToColumnar");
    }

    @Test
    void leavesAnInnerJoinsOtherConditionsToAFilter() {
        assertColumnar(
                "SELECT l.id, r.id FROM l JOIN (SELECT n, max(id) + 1 AS id FROM r GROUP BY n) r ON l.n = r.n AND (l.id + r.id) % 3 > 0");
        assertAgrees(
                "SELECT a.id, b.id FROM r a JOIN r b USING (n) WHERE a.id = b.id OR 10 / (a.id - b.id) BETWEEN 0 AND 5");
    }

    @Test
    void splitsSkewedPartitionsAndReusesAnExchange() {
        set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", 1000);
        set("spark.sql.adaptive.skewJoin.skewedPartitionFactor", 1);
        set("spark.sql.adaptive.advisoryPartitionSizeInBytes", 1000);
        assertThat(nodeNames(assertColumnar("SELECT l.id, r.id FROM l LEFT JOIN r USING (n)")))
                .contains("LaneworkHashJoin(skew=true)");
        assertThat(nodeNames(assertColumnar("SELECT a.id, b.id FROM r a JOIN r b USING (n)")))
                .contains("ReusedExchange");
    }

    @Test
    void coalescesPartitionsAndMayStillBroadcast() {
        set("spark.sql.shuffle.partitions", 50);
        String sql = "SELECT l.id, r.s FROM l JOIN r USING (n)";
        assertThat(assertColumnar(sql).queryExecution().executedPlan().toString())
                .contains("AQEShuffleRead coalesced");
        set("spark.sql.adaptive.autoBroadcastJoinThreshold", "1m");
        assertThat(nodeNames(assertAgrees(sql)))
                .contains("BroadcastHashJoin", "LaneworkExchange", "LaneworkBroadcastExchange");
    }

    @Test
    void leavesASortMergeJoinWhoseOrderIsNeededOrWhoseSizeDoesNotSuit() {
        StringWriter log = Sessions.captureLog();
        Dataset<Row> sorted = lanework.sql("SELECT l.n, spark_partition_id() FROM l JOIN r ON l.n = r.n SORT BY l.n");
        assertThat(sorted.collectAsList())
                .isSortedAccordingTo(
                        Comparator.<Row>comparingInt(row -> row.getInt(1)).thenComparingLong(row -> row.getLong(0)));
        assertThat(nodeNames(assertAgrees("SELECT l.id, count(*) OVER (PARTITION BY l.n) FROM l JOIN r ON l.n = r.n")))
                .contains("SortMergeJoin");

        set("spark.lanework.minInputSize", "256k");
        assertThat(nodeNames(assertAgrees("SELECT a.id FROM r a JOIN r b USING (n)")))
                .noneMatch(name -> name.startsWith("Lanework"));
        assertThat(log.toString())
                .contains("smaller than spark.lanework.minInputSize", "an operator above needs its order");
    }

    @ParameterizedTest
    @CsvSource({
        "sortMergeJoin, SortMergeJoin, LaneworkHashJoin",
        "columnarJoin, SortMergeJoin, LaneworkHashJoin",
        "columnarExchange, Exchange, LaneworkExchange"
    })
    void turnsAPartOff(String part, String sparks, String ours) {
        set("spark.lanework." + part + ".enabled", false);
        assertThat(nodeNames(assertAgrees("SELECT l.id, r.s FROM l JOIN r USING (n)")))
                .contains(sparks)
                .doesNotContain(ours);
    }

    @ParameterizedTest
    @ValueSource(strings = {"memoryPerTask", "minInputSize"})
    void namesASettingThatIsNoSize(String name) {
        set("spark.lanework." + name, "plenty");
        assertThatThrownBy(lanework.sql("SELECT l.id FROM l JOIN r USING (n)")::collectAsList)
                .hasMessageContaining(name + " is 'plenty'");
    }

    @Test
    void reportsAboutTheSizeThatSparksShuffleWouldHave() {
        set("spark.sql.adaptive.enabled", false);
        String sql = "SELECT /*+ SHUFFLE_HASH(r) */ l.* FROM l JOIN r USING (n)";
        assertThat(largestShuffle(lanework.sql(sql))).isCloseTo(largestShuffle(stock.sql(sql)), withinPercentage(10));
    }

    private static long largestShuffle(Dataset<Row> query) {
        query.collectAsList();
        return Sessions.nodes(query).stream()
                .filter(ShuffleExchangeLike.class::isInstance)
                .mapToLong(node -> ((ShuffleExchangeLike) node)
                        .runtimeStatistics()
                        .sizeInBytes()
                        .longValue())
                .max()
                .orElseThrow();
    }

    /** Some rows of each side are larger than a batch should be, and an aggregate above takes what memory is left. */
    @ParameterizedTest
    @ValueSource(strings = {"FULL", "ANTI"})
    void spillsAndShowsIt(String type) {
        set("spark.sql.adaptive.enabled", false); // or the long strings keep the join with Spark
        set("spark.lanework.memoryPerTask", "4m");
        set("spark.sql.shuffle.partitions", 1);
        Dataset<Row> query = assertColumnar("""
                WITH t AS (SELECT id, id DIV 2 AS k, id %% 3 = 0 AS flag, repeat('x', IF(id %% 50000 = 7, 900000, 40)) AS text FROM range(0, 500000, 1, 2))
                SELECT /*+ SHUFFLE_HASH(b) */ a.id %% 5000, count(*), sum(hash(a.text, a.flag%s)) FROM t a %s JOIN t b ON a.id = b.k GROUP BY 1
                """.formatted(type.equals("FULL") ? ", b.text, b.flag" : "", type));
        assertThat(Sessions.joins(query).getFirst().longMetric("numBuildRows").value())
                .isEqualTo(500_000);
        assertThat(Sessions.joins(query).getFirst().longMetric("spillSize").value())
                .isPositive();
    }

    /** The dictionary's one string would take 2.4 GB in a batch, and so would the computed ones. */
    @Test
    @Tag("long")
    void cutsBatchesOfLongStringsShort() {
        String path = directory.resolve("long").toString();
        stock.sql("SELECT id, repeat('x', 600000) AS text FROM range(0, 4000, 1, 1)")
                .write()
                .parquet(path);
        set("spark.lanework.memoryPerTask", "8m");
        lanework.read().parquet(path).createOrReplaceTempView("texts");
        assertThat(lanework.sql(
                                "SELECT sum(octet_length(text)) FROM texts JOIN (SELECT -id AS id FROM range(-9, 1)) USING (id)")
                        .first()
                        .getLong(0))
                .isEqualTo(6_000_000);
        assertThat(lanework.sql(
                                "SELECT sum(octet_length(text)) FROM (SELECT id, repeat(string(id % 10), 600000) AS text FROM range(0, 4000, 1, 1)) JOIN (SELECT -id AS id FROM range(-9, 1)) USING (id)")
                        .first()
                        .getLong(0))
                .isEqualTo(6_000_000);
    }

    @Test
    void joinsHundredsOfColumnsInLittleMemory() {
        set("spark.sql.adaptive.enabled", false); // or their width keeps the join with Spark
        set("spark.lanework.memoryPerTask", "4m");
        String columns =
                IntStream.range(0, 200).mapToObj(i -> "id + " + i + " AS c" + i).collect(Collectors.joining(", "));
        assertColumnar("WITH t AS (SELECT " + columns
                + " FROM range(0, 50, 1, 2)) SELECT /*+ SHUFFLE_HASH(b) */ * FROM t a JOIN t b ON a.c0 = b.c1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"collate(l.s, 'UTF8_LCASE')", "array(l.s)"})
    void leavesOtherTypesToSpark(String column) {
        assertThat(nodeNames(assertAgrees(
                        "SELECT c, r.id FROM (SELECT n, " + column + " AS c FROM l LIMIT 9000) JOIN r USING (n)")))
                .contains("SortMergeJoin");
    }

    @Test
    void leavesAJoinBelowARandomFunction() {
        assertThat(nodeNames(assertAgrees("SELECT count(*) > 0 FROM l JOIN r USING (n) WHERE rand(42) + l.id > r.id")))
                .contains("SortMergeJoin");
        assertThat(nodeNames(assertAgrees("SELECT length(uuid()) FROM l JOIN r USING (n)")))
                .contains("SortMergeJoin");
    }

    @Test
    void repeatsNoRowWhenTasksAreRetried() {
        UDF1<Long, Long> failsOnce = id -> {
            if (id % 1000 == 999 && TaskContext.get().attemptNumber() == 0) {
                throw new IOException("a first attempt");
            }
            return id;
        };
        List.of(stock, lanework).forEach(spark -> spark.udf().register("flaky", failsOnce, DataTypes.LongType));
        assertColumnar("SELECT flaky(a.id), r.s FROM (SELECT flaky(id) AS id, n FROM l) a LEFT JOIN r USING (n)");
    }

    /** By these, Spark finds out whether a map task that ran again gave the same rows. */
    @Test
    void checksumsFollowTheRowsAndNotTheirOrder() {
        set("spark.sql.adaptive.enabled", false);
        set("spark.sql.shuffle.orderIndependentChecksum.enabled", true);
        assertThat(checksumOf("0, 9000, 1"))
                .isEqualTo(checksumOf("8999, -1, -1"))
                .isNotEqualTo(checksumOf("1, 9001, 1"));
    }

    private static long checksumOf(String range) {
        Dataset<Row> query =
                lanework.sql("SELECT /*+ SHUFFLE_HASH(r) */ count(*) FROM (SELECT id % 7000 AS n FROM range(" + range
                        + ", 1)) JOIN r USING (n)");
        query.collectAsList();
        LaneworkExchangeExec exchange = (LaneworkExchangeExec) Sessions.nodes(query).stream()
                .filter(LaneworkExchangeExec.class::isInstance)
                .findFirst()
                .orElseThrow();
        return ((MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker())
                .shuffleStatuses()
                .apply(exchange.shuffleId())
                .mapStatuses()[0]
                .checksumValue();
    }

    @Test
    void freesItsMemoryWhenATaskStopsEarlyOrIsKilled() {
        assertThat(lanework.sql("SELECT l.id FROM l JOIN r USING (n) LIMIT 1").collectAsList())
                .hasSize(1);
        Dataset<Row> endless = lanework.sql("""
                WITH t AS (SELECT id DIV 1000000 AS k, id, -id AS minus FROM range(200000))
                SELECT /*+ SHUFFLE_HASH(b) */ count(*) FROM t a JOIN t b ON a.k = b.k AND a.id < b.minus
                """);
        CompletableFuture<?> query = CompletableFuture.runAsync(endless::collectAsList);
        Sessions.await(() -> Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .anyMatch(frame -> frame.getMethodName().equals("nextRows")));
        assertThat(SparkEnv.get().memoryManager().executionMemoryUsed()).isPositive();
        lanework.sparkContext().cancelAllJobs();
        assertThatThrownBy(query::join).hasMessageContaining("cancelled");
    }

    @Test
    void explainsItself() {
        Dataset<Row> query =
                assertColumnar("SELECT l.id FROM l LEFT JOIN r ON l.n = r.n AND l.id > r.id WHERE l.i > 5");
        assertThat(query.queryExecution().explainString(ExplainMode.fromString("formatted")))
                .containsPattern("\\) LaneworkHashJoin\nLeft keys \\[1]: \\[n#")
                .containsPattern("\\) LaneworkExchange\nInput.*\nArguments: hashpartitioning\\(n#")
                .containsPattern("\\) LaneworkFilter\nInput.*\nCondition : .* > 5");
        assertThat(Sessions.joins(query).getFirst().toJSON()).contains("LaneworkColumnarJoinExec", "leftKeys");
        assertThat(Sessions.joins(query).getFirst().longMetric("probeTime").value())
                .isPositive();
    }
}

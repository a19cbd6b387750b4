package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import java.io.StringWriter;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@OnEveryPath
@Tag("slow")
class SparkJoinTest {
    private static SparkSession spark;

    @BeforeAll
    static void start(SplittableRandom random) {
        spark = Sessions.withLanework("local[2]")
                .config("spark.unsafe.exceptionOnMemoryLeak", true)
                .config("spark.sql.codegen.fallback", false)
                .getOrCreate();
        Tables.skewed(spark, "l", 15_000, 3, 0, random);
        Tables.skewed(spark, "r", 3000, 500, 2000, random);
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    @AfterEach
    void leavesNoMemoryAndNoSetting() {
        spark.sql("RESET spark.sql.adaptive.enabled");
        spark.sql("RESET spark.sql.codegen.wholeStage");
        assertThat(SparkEnv.get().memoryManager().executionMemoryUsed()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "INNER, l",
        "INNER, r",
        "LEFT, l",
        "LEFT, r",
        "RIGHT, l",
        "RIGHT, r",
        "FULL, l",
        "FULL, r",
        "SEMI, r",
        "ANTI, r"
    })
    void joinsNullsAndSkewByEachType(String type, String built) {
        String join = "SELECT /*+ HINT(" + built + ") */ * FROM l " + type + " JOIN r ON ";
        Sessions.assertAgreesWithSpark(spark, false, join + "l.s = r.s AND (l.id + r.id) % 3 > 0");
        spark.conf().set("spark.sql.adaptive.enabled", false);
        spark.conf().set("spark.sql.codegen.wholeStage", built.equals("r"));
        Sessions.assertAgreesWithSpark(spark, false, join + "l.d = r.d");
        Sessions.assertAgreesWithSpark(spark, true, join.replace("*/ *", "*/ l.id, l.s") + "l.d = r.d");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "l.i <=> r.i AND r.id < 300",
                "l.s = r.s AND l.id % 2 = r.id % 2",
                "CAST(l.n % 100 - 50 AS BYTE) = CAST(r.n % 100 - 50 AS BYTE) AND l.d = r.d",
                "CAST(l.n AS DECIMAL(30, 2)) = CAST(r.n AS DECIMAL(30, 2))",
                "CAST(l.n AS DECIMAL(9, 2)) = CAST(r.n AS DECIMAL(9, 2))",
                "CAST(l.n AS DOUBLE) * (l.id % 2 * 2 - 1) = CAST(r.n AS DOUBLE)",
                "l.list = r.list",
                "struct(l.s, l.i) = struct(r.s, r.i) AND l.n IS NOT NULL",
                "l.n = r.n AND l.id % 3 = 0 AND r.id > l.i",
                "l.n = r.n AND l.id + r.id > (SELECT avg(id) FROM l)"
            })
    void leavesOtherKeysAndConditionsToSpark(String on) {
        Sessions.assertAgreesWithSpark(spark, false, "SELECT /*+ HINT(r) */ l.id, r.id FROM l LEFT JOIN r ON " + on);
    }

    @Test
    void joinsAKeyThatIsCastToAWiderInteger() {
        Sessions.assertAgreesWithSpark(spark, true, "SELECT /*+ HINT(r) */ l.id, r.id FROM l LEFT JOIN r ON l.i = r.n");
    }

    /** Spark leaves out the window's sort, since the join promises the order that its streamed side has. */
    @ParameterizedTest
    @ValueSource(strings = {"INNER", "LEFT", "SEMI", "ANTI"})
    void keepsTheOrderOfTheStreamedSide(String type) {
        spark.conf().set("spark.sql.adaptive.enabled", false);
        Dataset<Row> query = Sessions.assertAgreesWithSpark(spark, false, """
                SELECT /*+ HINT(b) */ a.id, rank() OVER (PARTITION BY a.n ORDER BY a.id)
                FROM (SELECT n, id, rank() OVER (PARTITION BY n ORDER BY id) AS place FROM l) a
                %s JOIN (SELECT n, id FROM r UNION ALL SELECT 2500, id FROM range(9000)) b ON a.n = b.n AND (a.place + b.id) %% 50 > 0
                """.formatted(type));
        assertThat(query.queryExecution().executedPlan().toString()).containsOnlyOnce("Sort [");
    }

    @Test
    void joinsThePartsOfASkewedPartition() {
        SparkSession skewed = spark.newSession();
        Tables.skewed(skewed, "l", 15_000, 2, 0, new SplittableRandom(1));
        Tables.skewed(skewed, "r", 1000, 500, 0, new SplittableRandom(2));
        skewed.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", 1000);
        skewed.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionFactor", 1);
        skewed.conf().set("spark.sql.adaptive.advisoryPartitionSizeInBytes", 1000);
        Dataset<Row> query = Sessions.assertAgreesWithSpark(
                skewed, true, "SELECT /*+ HINT(r) */ l.id, r.id FROM l LEFT JOIN r USING (n)");
        assertThat(Sessions.joins(query)).map(SparkPlan::nodeName).containsExactly("LaneworkHashJoin(skew=true)");
    }

    @Test
    void reportsMetrics() {
        Dataset<Row> query =
                spark.sql("SELECT /*+ SHUFFLE_HASH(r) */ l.id, r.id, r.i, r.d, r.s FROM l FULL JOIN r USING (n)");
        int rows = query.collectAsList().size();
        SparkPlan join = Sessions.joins(query).getFirst();
        assertThat(join.longMetric("numOutputRows").value()).isEqualTo(rows);
        assertThat(join.longMetric("numBuildRows").value()).isEqualTo(3000);
        assertThat(join.longMetric("buildDataSize").value()).isGreaterThan(3000 * 24);
    }

    @Test
    void leavesOtherJoinsToSparkAndSaysWhy() {
        StringWriter log = Sessions.captureLog();
        for (String sql : List.of(
                "SELECT l.list FROM l JOIN r USING (n)",
                "SELECT /*+ SHUFFLE_HASH(r) */ l.id FROM l LEFT JOIN r ON l.n = r.n AND l.id + r.id > 3",
                "SELECT id FROM l WHERE id = 1 OR EXISTS (SELECT /*+ SHUFFLE_HASH(r) */ 1 FROM r WHERE l.n = r.n)")) {
            Dataset<Row> query = spark.sql(sql);
            query.collectAsList();
            assertThat(Sessions.joins(query))
                    .map(SparkPlan::nodeName)
                    .isNotEmpty()
                    .noneMatch(name -> name.contains("Lanework"));
        }
        assertThat(log.toString())
                .contains("SortMergeJoin on [n", "array<bigint>", "ExistenceJoin")
                .containsPattern("ShuffledHashJoin on .* stays with Spark: the condition .* is no comparison");
    }

    @Test
    void freesItsMemoryWhenATaskStopsEarlyOrFails() {
        String join = "SELECT /*+ SHUFFLE_HASH(r) */ l.id FROM l JOIN r ON l.n = r.n";
        assertThat(spark.sql(join + " LIMIT 1").collectAsList()).hasSize(1);
        assertThatThrownBy(() -> spark.sql(join.replace("l.id FROM", "1 / (l.n - r.n) FROM"))
                        .collectAsList())
                .hasMessageContaining("DIVIDE_BY_ZERO");
        Sessions.await(() -> SparkEnv.get().memoryManager().executionMemoryUsed() == 0);
    }

    @Test
    void freesItsMemoryWhenATaskIsKilled() {
        Dataset<Row> endless = spark.sql("""
                WITH t AS (SELECT id DIV 1000000 AS k, id, -id AS minus FROM range(300000))
                SELECT /*+ SHUFFLE_HASH(b) */ count(*) FROM t a JOIN t b ON a.k = b.k AND a.id < b.minus
                """);
        CompletableFuture<?> query = CompletableFuture.runAsync(endless::collectAsList);
        Sessions.await(() -> Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .anyMatch(frame -> frame.getMethodName().equals("nextRows")));
        assertThat(SparkEnv.get().memoryManager().executionMemoryUsed()).isGreaterThan(300_000 * 16);
        spark.sparkContext().cancelAllJobs();
        assertThatThrownBy(query::join).hasMessageContaining("cancelled");
        Sessions.await(() -> SparkEnv.get().memoryManager().executionMemoryUsed() == 0);
    }
}

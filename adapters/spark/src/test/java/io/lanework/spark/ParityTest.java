package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs hinted hash joins with the extension and without it, in 32 MB. Whichever join runs them, rows and errors must agree. */
@OnEveryPath
@Tag("slow")
class ParityTest {
    private static final String OURS = "LaneworkHashJoin";
    private static final String SPARKS = "ShuffledHashJoin";

    private static SparkSession stock;
    private static SparkSession lanework;

    @BeforeAll
    static void start() {
        SparkSession.Builder builder = Sessions.stock("local[1]")
                .config("spark.memory.offHeap.enabled", true)
                .config("spark.memory.offHeap.size", "32m")
                .config("spark.buffer.pageSize", "1m")
                .config("spark.unsafe.exceptionOnMemoryLeak", true)
                .config("spark.sql.adaptive.enabled", false)
                .config("spark.sql.shuffle.partitions", 1);
        stock = builder.create();
        lanework = builder.withExtensions(new LaneworkExtensions()).create();
    }

    @AfterEach
    void resetSettings() {
        for (SparkSession spark : List.of(stock, lanework)) {
            spark.conf().unset("spark.sql.constraintPropagation.enabled");
            spark.conf().unset("spark.sql.codegen.wholeStage");
        }
    }

    @AfterAll
    static void stop() {
        stock.stop();
    }

    @ParameterizedTest
    @ValueSource(strings = {"input_file_name()", "input_file_block_start() + input_file_block_length()"})
    void reportsTheFileOfEachRow(String file, @TempDir Path directory) {
        for (SparkSession spark : List.of(stock, lanework)) {
            spark.sql("DROP TABLE IF EXISTS files");
            spark.sql(
                    "CREATE TABLE files (id BIGINT) USING PARQUET CLUSTERED BY (id) INTO 1 BUCKETS LOCATION ?",
                    new Object[] {directory.toString()});
        }
        for (int part = 0; part < 3; part++) {
            stock.sql("INSERT INTO files SELECT id FROM range(%d, %d, 1, 1)".formatted(100 * part, 110 * part + 10));
        }
        String sql = "SELECT /*+ SHUFFLE_HASH(b) */ a.id, %s FROM files a JOIN range(0, 400, 1, 2) b ON a.id = b.id";
        List<Row> expected = stock.sql(sql.formatted(file)).collectAsList();
        assertThat(expected.stream().map(row -> row.get(1)).distinct()).hasSize(3);
        assertThat(lanework.sql(sql.formatted(file)).collectAsList()).containsExactlyInAnyOrderElementsOf(expected);
        assertSameRows(OURS, sql.formatted("b.id"));
    }

    @ParameterizedTest
    @CsvSource({"SEMI, id % 10", "ANTI, id % 10", "SEMI, 'CAST(id % 10 AS STRING)'"})
    void joinsManyRowsOfFewKeysByASemiOrAntiJoin(String type, String key) {
        assertSameRows(OURS, """
                SELECT /*+ SHUFFLE_HASH(b) */ k FROM (SELECT %2$s AS k FROM range(0, 5, 1, 2) UNION ALL SELECT NULL) a
                %1$s JOIN (SELECT %2$s AS k FROM range(1500000)) b USING (k)
                """.formatted(type, key));
    }

    @Test
    void joinsManyRowsWhoseKeyIsNull() {
        for (SparkSession spark : List.of(stock, lanework)) {
            spark.conf().set("spark.sql.constraintPropagation.enabled", false); // or a filter drops them first
        }
        assertSameRows(OURS, """
                SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.id FROM range(0, 20, 1, 2) a
                LEFT JOIN (SELECT id, IF(id < 10, id, NULL) AS k FROM range(1500000)) b ON a.id = b.k
                """);
    }

    @Test
    void sharesItsMemoryWithAnAggregateAbove() {
        assertSameRows(SPARKS, """
                SELECT /*+ SHUFFLE_HASH(b) */ a.id % 80000, max(length(text)), count(*) FROM
                (SELECT id, repeat('x', IF(id < 85000, 1, 4096)) AS text FROM range(0, 88000, 1, 1)) a
                JOIN range(0, 88000, 1, 1) b ON a.id = b.id AND length(text) > b.id % 2 - 1 GROUP BY ALL
                """);
    }

    @Test
    void joinsRowsAndKeysLargerThanABatch() {
        assertSameRows(OURS, """
                WITH t AS (SELECT id, repeat(CAST(id % 7 AS STRING), IF(id % 3 = 0, 300000, 1)) AS text FROM range(0, 30, 1, 2))
                SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.id, md5(a.text), md5(b.text) FROM t a FULL JOIN t b ON a.text = b.text AND a.id < b.id
                """);
    }

    /** The sizes lie on both sides of the points where either table doubles. */
    @ParameterizedTest
    @CsvSource({
        "xxhash64(id), 0, 100",
        "xxhash64(id), 0, 65536",
        "xxhash64(id), 0, 70000",
        "xxhash64(id), 0, 131072",
        "xxhash64(id), 0, 140000",
        "id, 0, 140000",
        "xxhash64(id % 1000), 0, 300000",
        "xxhash64(id), 400, 17000",
        "md5(CAST(id AS STRING)), 0, 70000",
        "CAST(id AS STRING), 0, 130000",
        "'repeat(md5(CAST(id AS STRING)), 10)', 0, 17000"
    })
    @Tag("long")
    void fitsWhereSparksJoinDoes(String key, int payloadBytes, int rows) {
        String sql = """
                SELECT /*+ SHUFFLE_HASH(b) */ count(*), sum(length(payload)) FROM (SELECT %1$s AS k FROM range(0, 50, 1, 2)) a
                JOIN (SELECT %1$s AS k, repeat('x', %2$d + id %% 2) AS payload FROM range(0, %3$d, 1, 1)) b USING (k)
                """.formatted(key, payloadBytes, rows);
        assertSameRows(OURS, sql);
    }

    @ParameterizedTest
    @ValueSource(strings = {"INNER", "LEFT"})
    void computesNoPartOfAConditionEarly(String type) {
        assertSameRows(SPARKS, """
                SELECT /*+ SHUFFLE_HASH(b) */ a.id, b.id FROM range(0, 20, 1, 2) a
                %s JOIN range(10) b ON a.id %% 5 = b.id %% 5 AND (a.id = b.id OR 10 / (a.id - b.id) BETWEEN 0 AND 5)
                """.formatted(type));
    }

    /** Spark meets the partners 2, 1 and 0 in that order, and the last would divide by zero. */
    @ParameterizedTest
    @CsvSource({"SEMI, ''", "SEMI, LIMIT 1", "ANTI, ''"})
    void evaluatesNoPairAfterTheFirstThatPasses(String type, String limit) {
        String sql = """
                SELECT /*+ SHUFFLE_HASH(b) */ a.id FROM range(0, 2, 1, 1) a
                %s JOIN range(0, 3, 1, 1) b ON a.id = b.id DIV 3 AND (a.id + 6) / (b.id - %d) > 0 %s
                """;
        assertSameRows(SPARKS, sql.formatted(type, 0, limit));
        for (SparkSession spark : List.of(stock, lanework)) {
            assertThatThrownBy(spark.sql(sql.formatted(type, 2, limit))::collectAsList)
                    .hasMessageContaining("DIVIDE_BY_ZERO");
        }
    }

    /** Row 500 fails in its condition, in its key, or before it reaches the join. */
    @ParameterizedTest
    @CsvSource({
        "id, a.k = b.id AND 1 / (a.k + b.id - 1000) < 5",
        "id, a.k + 0 * (1 DIV (a.k - 500)) = b.id",
        "id + 0 * (1 DIV (id - 500)), a.k = b.id"
    })
    void raisesAFailureOnlyWhenItsRowIsReached(String key, String on) {
        String sql = """
                SELECT /*+ SHUFFLE_HASH(b) */ a.k, b.id FROM (SELECT %s AS k FROM range(0, 900, 1, 1)) a
                LEFT JOIN range(0, 900, 1, 1) b ON %s
                """.formatted(key, on);
        for (SparkSession spark : List.of(stock, lanework)) {
            // Without generated stages, Spark's operators hand on one row at a time.
            spark.conf().set("spark.sql.codegen.wholeStage", false);
            spark.conf().set("spark.sql.constraintPropagation.enabled", false); // or the condition moves below the join
            Dataset<Row> query = spark.sql(sql);
            assertThat(query.queryExecution()
                            .toRdd()
                            .toJavaRDD()
                            .map(row -> row.getLong(0))
                            .take(500))
                    .hasSize(500);
            assertThatThrownBy(query::collectAsList).hasMessageContaining("DIVIDE_BY_ZERO");
        }
    }

    @Test
    void explainsItselfAsSparksJoinDoes() {
        Dataset<Row> query = lanework.sql(
                "SELECT /*+ SHUFFLE_HASH(b) */ * FROM (SELECT -id AS id FROM range(0, 9, 1, 2)) a LEFT JOIN (SELECT -id AS id, id AS n FROM range(0, 9, 1, 2)) b ON a.id = b.id AND a.id > b.n");
        assertThat(query.queryExecution().explainString(ExplainMode.fromString("formatted")))
                .containsPattern("LaneworkHashJoin LeftOuter BuildRight \\(\\d+\\)")
                .containsPattern("""
                        \\(\\d+\\) LaneworkHashJoin
                        Left keys \\[1]: \\[id#\\d+L]
                        Right keys \\[1]: \\[id#\\d+L]
                        Join type: LeftOuter
                        Join condition: .* > n#.*""")
                .doesNotContain("ShuffledHashJoin");
        assertThat(query.queryExecution().executedPlan().toJSON())
                .containsSubsequence(
                        "LaneworkColumnarJoinExec",
                        "\"leftKeys\"",
                        "\"rightKeys\"",
                        "LeftOuter",
                        "\"condition\"",
                        "GreaterThan");
    }

    private static void assertSameRows(String join, String sql) {
        Dataset<Row> ours = lanework.sql(sql);
        Dataset<Row> sparks = stock.sql(sql);
        assertThat(Sessions.rows(ours)).as(sql).isNotEmpty().isEqualTo(Sessions.rows(sparks));
        assertThat(Sessions.joins(ours)).map(SparkPlan::nodeName).containsExactly(join);
        assertThat(Sessions.joins(sparks)).map(SparkPlan::nodeName).containsExactly(SPARKS);
    }
}

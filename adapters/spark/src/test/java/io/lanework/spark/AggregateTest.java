package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates and the expressions that feed them. */
class AggregateTest extends ComparedWithSpark {
    private static final String OURS = "LaneworkHashAggregate";

    private static final String FUNCTIONS = """
            count(*), count(n), count(n, s), sum(tiny), sum(i), sum(n), sum(cents), sum(wide), sum(f), avg(small), avg(cents), avg(wide / 1000),
            avg(CAST(cents AS DECIMAL(15, 2))), min(day), max(time), min(flag), max(wide), min(cents), max(d), min(i) FILTER (WHERE flag),
            count(*) FILTER (WHERE id > 900), sum(cents) FILTER (WHERE i < 0), count_if(flag)""";

    /** The extremes of each type, among values that make products and quotients round. */
    @BeforeAll
    static void writeNumbers(SplittableRandom random) {
        Path files = directory.resolve("numbers");
        stock.sql("""
                WITH h AS (SELECT id, xxhash64(id, %d) AS x, xxhash64(id, %<d, 1) AS y FROM range(0, 9000, 1, 2)),
                r AS (SELECT id, IF(id %% 97 = 0, NULL, x >> IF(id < 4500, 50, id %% 64)) AS a, IF(id %% 89 = 0, NULL, y >> IF(id < 4500, 60, id DIV 64 %% 64)) AS b FROM h)
                SELECT id, a, b, int(a >> 32) AS i, int(b %% 1000) AS j, tinyint(a %% 128) AS t, a / 8 AS d, float(b %% 4096) / 4 AS f,
                    CAST(a %% 1000000000000000 * 0.01 AS DECIMAL(15, 2)) AS price, CAST(b %% 100000 * 0.001 AS DECIMAL(5, 3)) AS rate,
                    CAST(CAST(a AS DECIMAL(19)) * CAST(b AS DECIMAL(19)) AS DECIMAL(38, 0)) AS huge, CAST(CAST(b AS DECIMAL(19)) * 0.0000000001 AS DECIMAL(38, 10)) AS fine,
                    concat('é', a %% 50, 'x', b %% 3) AS s
                FROM r""".formatted(random.nextInt())).write().parquet(files.toString());
        view("numbers", files);
    }

    private static Dataset<Row> assertReplaced(String sql) {
        Dataset<Row> query = assertAgrees(sql);
        assertThat(nodeNames(query)).as(sql).contains(OURS);
        return query;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"n", "tiny, flag", "s", "bytes, day", "wide", "f", "d", "cents, time, small", "i % 7, left(s, 2)"
            })
    void groupsByEachType(String keys) {
        String sql = "SELECT %s, %s FROM l GROUP BY %1$s".formatted(keys, FUNCTIONS);
        assertThat(nodeNames(assertReplaced(sql)))
                .doesNotContain("HashAggregate", "Exchange")
                .containsOnlyOnce("ColumnarToRow");
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "id % 2 = 7", "n IS NULL"})
    void aggregatesWithoutKeys(String condition) {
        assertReplaced("SELECT " + FUNCTIONS + " FROM l WHERE " + condition);
        set("spark.sql.shuffle.partitions", 1);
        assertReplaced("SELECT " + FUNCTIONS + " FROM l JOIN (SELECT id AS k FROM r) ON id = k WHERE " + condition);
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void leavesEitherHalfToSpark(String isAdaptive) {
        set("spark.sql.adaptive.enabled", isAdaptive);
        set("spark.lanework.columnarExchange.enabled", false);
        assertThat(nodeNames(assertReplaced("SELECT s, " + FUNCTIONS + " FROM l GROUP BY s")))
                .containsOnlyOnce(OURS, "HashAggregate");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT DISTINCT s, flag FROM l",
                "SELECT tiny, min(s), max(bytes) FROM l GROUP BY tiny",
                "SELECT min(s) FROM l",
                "SELECT flag, count(DISTINCT s), sum(cents), avg(i) FROM l GROUP BY flag",
                "SELECT sum(DISTINCT cents), count(*) FROM l",
                "SELECT tiny, count(DISTINCT s), count(DISTINCT day) FILTER (WHERE flag), sum(DISTINCT cents), max(wide) FROM l GROUP BY tiny",
                "SELECT s, flag, wide, grouping_id(), sum(cents), count(*) FROM l GROUP BY CUBE (s, flag, wide)",
                "SELECT r.tiny, l.bytes, avg(l.i + r.id) FROM l JOIN r USING (n) GROUP BY ROLLUP (r.tiny, l.bytes)",
                "SELECT n, sum(cents) * 2 + max(i) FROM l GROUP BY n HAVING count(*) > 1",
                "SELECT s, sum(cents - (SELECT avg(cents) FROM r)) FROM l WHERE i > (SELECT min(i) FROM r) GROUP BY s",
                "SELECT c, count(*) FROM (SELECT l.n, count(r.id) AS c FROM l LEFT JOIN r USING (n) GROUP BY l.n) GROUP BY c",
                "SELECT n, min(l.cents), count(*) FROM l JOIN r USING (n) GROUP BY n"
            })
    void takesEachShapeOfPlan(String sql) {
        assertReplaced(sql);
        set("spark.sql.adaptive.enabled", false);
        assertAgrees(sql);
    }

    /** The groups have many values, one, none, a NaN or an infinity. */
    @ParameterizedTest
    @ValueSource(strings = {"i", "cents", "d", "IF(id % 500 = 0, double('inf'), f)"})
    void leavesSparkOnlyTheMergingOfVariances(String value) {
        String functions =
                "round(stddev(#), 3), round(stddev_pop(#), 3), round(ln(1 + var_pop(#)), 6), round(ln(1 + var_samp(#) FILTER (WHERE flag)), 6)"
                        .replace("#", value);
        for (String keys : List.of("tiny", "id", "id % 7", "true")) {
            assertReplaced("SELECT %s, %s FROM l GROUP BY 1".formatted(keys, functions));
        }
        assertReplaced("SELECT " + functions + " FROM l WHERE id % 2 = 7");
    }

    /** Each runs on small values, and on those that overflow, in both modes. It must give Spark's rows or Spark's error. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a + b, a - b, a * b, i + j, t * t",
                "a / b, a % b, a DIV b, d / f, d % f, j % 7",
                "d * f - 0.5d, f + f, 1 - d, -d",
                "price + rate, price - 1, price * rate, price * (1 - rate) * (1 + rate), price * price",
                "huge + fine, huge - huge, fine * fine, fine * price, huge * rate",
                "price / rate, huge / fine, fine / price, 100 / rate, price / 7",
                "int(a), smallint(j), double(a), float(a), double(price), double(fine), float(d), bigint(d), int(price)",
                "CAST(price AS DECIMAL(6, 1)), CAST(a AS DECIMAL(12, 3)), CAST(fine AS DECIMAL(18, 8)), CAST(rate AS DECIMAL(38, 36)), CAST(huge AS DECIMAL(18))",
                "IF(b = 0, NULL, a / b), CASE WHEN j > 0 THEN price / rate WHEN j < -1 THEN 1 END, coalesce(a, b, 7), nvl(s, 'none'), nullif(j, 1)",
                "b <> 0 AND a / b > 1, b = 0 OR a % b = 0, price * rate < fine, NOT (a > b AND i < j), a <=> b, price = 0.5",
                "j IN (1, 2, NULL), a IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12), rate IN (0.001, -0.002), s LIKE '%1%x%', s LIKE 'é_x%', s LIKE '%2'",
                "length(s) + j, substring(s, 2, 2), IF(s RLIKE '^é1', int(substring(s, 2, 1)), 0), a + int(IF(a IS NULL, s, '1')), size(split(s, 'x'))",
                "round(price, 1), ceil(rate), abs(huge), greatest(rate, 0.5), unhex(hex(a)), upper(s), date_add(DATE '2020-01-01', j), isnan(d), -t, exists(array(a, b), x -> x > 0)"
            })
    void computesAsSparkDoes(String expressions) {
        for (boolean isAnsi : List.of(true, false)) {
            set("spark.sql.ansi.enabled", isAnsi);
            String sql = "SELECT DISTINCT id, " + expressions + " FROM numbers WHERE id ";
            assertSameOutcome(sql + "< 4500 AND b <> 0");
            assertSameOutcome(sql + ">= 0");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(abs(a DIV 2))",
                "sum(abs(huge))",
                "avg(abs(huge))",
                "avg(fine)",
                "sum(price * price)",
                "avg(price)"
            })
    void overflowsAsSparkDoes(String function) {
        for (boolean isAnsi : List.of(true, false)) {
            set("spark.sql.ansi.enabled", isAnsi);
            assertSameOutcome("SELECT id % 2, " + function + " FROM numbers GROUP BY 1");
            assertSameOutcome("SELECT id DIV 3, " + function + " FROM numbers GROUP BY 1");
        }
    }

    private static void assertSameOutcome(String sql) {
        Throwable failure = catchThrowable(() -> stock.sql(sql).collectAsList());
        if (failure == null) {
            assertReplaced(sql);
        } else {
            assertThat(catchThrowable(() -> lanework.sql(sql).collectAsList()))
                    .as(sql)
                    .hasSameClassAs(failure);
        }
    }

    /** Spark computes a value only once an operator reads it. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, sum(a) / sum(b) FROM numbers WHERE id < 4500 GROUP BY id HAVING sum(b) <> 0",
                "SELECT /*+ BROADCAST(good) */ j, max(x) FROM (SELECT id, j, a / b AS x FROM numbers) JOIN (SELECT id FROM numbers WHERE b <> 0) good USING (id) GROUP BY j"
            })
    void failsOnNoRowThatIsDropped(String sql) {
        assertAgrees(sql);
    }

    @Test
    void spillsManyGroups(@TempDir Path files) {
        stock.sql(
                        "SELECT xxhash64(id % 300000) AS k, string(id % 300000) AS s, CAST(id AS DECIMAL(20, 2)) AS v FROM range(0, 600000, 1, 2)")
                .write()
                .mode("append")
                .parquet(files.toString());
        view("many", files);
        set("spark.lanework.memoryPerTask", "4m");
        set("spark.sql.shuffle.partitions", 1);
        Dataset<Row> query = assertReplaced(
                "SELECT c, count(*), sum(hash(k, s, v)) FROM (SELECT k, s, sum(v) AS v, count(*) AS c FROM many GROUP BY k, s) GROUP BY c");
        assertThat(Sessions.nodes(query))
                .filteredOn(node -> node.nodeName().equals(OURS)
                        && node.longMetric("spillSize").value() > 0)
                .hasSize(2);
    }

    @Test
    void saysWhyAnAggregateStays() {
        StringWriter log = Sessions.captureLog();
        assertThat(nodeNames(assertAgrees("SELECT flag, bit_xor(n), try_sum(n) FROM l GROUP BY flag")))
                .doesNotContain(OURS);
        assertThat(log.toString()).contains("stays with Spark: the function bit_xor");
    }
}

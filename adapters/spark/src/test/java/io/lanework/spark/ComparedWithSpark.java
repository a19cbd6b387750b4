package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.spark.internal.join.JoinExec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Runs queries on Parquet files with the extension as the only setting, and without it. Each task has 24 MB, and is tried twice. */
@OnEveryPath
@Tag("slow")
abstract class ComparedWithSpark {
    private static final String COLUMNS = """
            id, n, tinyint(n % 100 - 50) AS tiny, smallint(n) AS small, int(n) AS i, n % 2 = 0 AS flag, DATE '2020-01-01' + int(n) AS day,
            timestamp_seconds(n) AS time, repeat('é', n % 7) || n AS s, binary(string(n)) AS bytes, CAST(n / 4 AS DECIMAL(7, 2)) AS cents,
            CAST(-n * 1e25 AS DECIMAL(35, 2)) AS wide, float(n % 9) * (id % 2 * 2 - 1) AS f, IF(n % 50 = 1, double('NaN'), n / 3) AS d""";

    static SparkSession stock;
    static SparkSession lanework;
    static Path directory;
    private final List<String> changedSettings = new ArrayList<>();

    @BeforeAll
    static void start(SplittableRandom random, @TempDir Path files) {
        directory = files;
        SparkSession.Builder builder = Sessions.stock("local[2, 2]")
                .config("spark.memory.offHeap.enabled", true)
                .config("spark.memory.offHeap.size", "48m")
                .config("spark.buffer.pageSize", "1m")
                .config("spark.unsafe.exceptionOnMemoryLeak", true);
        stock = builder.create();
        lanework = builder.withExtensions(new LaneworkExtensions()).create();
        for (String name : List.of("l", "r")) {
            Tables.skewed(
                    stock,
                    "source",
                    name.equals("l") ? 6000 : 700,
                    name.equals("l") ? 3 : 300,
                    name.equals("l") ? 0 : 2000,
                    random);
            String path = files.resolve(name).toString();
            stock.sql("SELECT " + COLUMNS + " FROM source").write().parquet(path);
            List.of(stock, lanework).forEach(spark -> spark.read().parquet(path).createOrReplaceTempView(name));
        }
    }

    @AfterAll
    static void stop() {
        stock.stop();
    }

    void set(String key, Object value) {
        changedSettings.add(key);
        List.of(stock, lanework).forEach(spark -> spark.conf().set(key, value.toString()));
    }

    @AfterEach
    void leavesNoMemory() {
        changedSettings.forEach(
                key -> List.of(stock, lanework).forEach(spark -> spark.conf().unset(key)));
        set("spark.sql.shuffle.partitions", 3);
        set("spark.lanework.minInputSize", 0);
        set("spark.sql.autoBroadcastJoinThreshold", -1);
        Sessions.await(() -> SparkEnv.get().memoryManager().executionMemoryUsed() == 0);
    }

    static Dataset<Row> assertAgrees(String sql) {
        Dataset<Row> ours = lanework.sql(sql);
        assertThat(Sessions.rows(ours))
                .as(sql)
                .isNotEmpty()
                .isEqualTo(Sessions.rows(stock.sql(sql.replace("SHUFFLE_HASH", "MERGE"))));
        return ours;
    }

    static List<String> nodeNames(Dataset<Row> query) {
        return Sessions.nodes(query).stream().map(SparkPlan::nodeName).toList();
    }

    static Dataset<Row> assertColumnar(String sql) {
        Dataset<Row> query = assertAgrees(sql);
        assertThat(Sessions.joins(query)).as(sql).isNotEmpty().allMatch(join -> join instanceof JoinExec);
        return query;
    }

    static void view(String name, Path files) {
        List.of(stock, lanework)
                .forEach(spark -> spark.read().parquet(files.toString()).createOrReplaceTempView(name));
    }
}

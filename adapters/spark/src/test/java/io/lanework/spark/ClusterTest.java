package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnEveryPath
@Tag("long")
class ClusterTest {
    @Test
    void joinsOnTwoExecutorProcessesWithMemoryOffTheHeap(SplittableRandom random, @TempDir Path files)
            throws IOException {
        Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
        try (SparkSession spark = Sessions.withLanework("local-cluster[2,1,1024]")
                .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .config("spark.memory.offHeap.enabled", true)
                .config("spark.memory.offHeap.size", "200m")
                .config("spark.unsafe.exceptionOnMemoryLeak", true)
                .config("spark.scheduler.minRegisteredResourcesRatio", 1)
                .getOrCreate()) {
            Tables.skewed(spark, "l", 50_000, 3, 0, random);
            Tables.skewed(spark, "r", 3000, 500, 2000, random);
            Sessions.assertAgreesWithSpark(
                    spark, false, "SELECT /*+ HINT(r) */ * FROM l FULL JOIN r ON l.s = r.s AND l.id > r.id");
            Sessions.assertAgreesWithSpark(
                    spark,
                    true,
                    "SELECT /*+ HINT(r) */ l.id, l.s, r.d FROM l FULL JOIN r ON l.s = r.s AND l.id > r.id");
            SparkSession stock = spark.newSession();
            stock.conf().set("spark.lanework.minInputSize", "1t");
            for (SparkSession session : List.of(spark, stock)) {
                session.conf().set("spark.sql.autoBroadcastJoinThreshold", "100k");
            }
            Tpch.load(List.of(stock, spark), 0.01, files);
            for (int number : List.of(5, 16, 18)) {
                Dataset<Row> query = Tpch.query(spark, number);
                assertThat(Sessions.rows(query)).isNotEmpty().isEqualTo(Sessions.rows(Tpch.query(stock, number)));
                assertThat(Sessions.joins(query)).map(SparkPlan::nodeName).contains("LaneworkBroadcastHashJoin");
            }
            assertThat(spark.sparkContext().getExecutorIds().size()).isEqualTo(2);
        }
    }
}

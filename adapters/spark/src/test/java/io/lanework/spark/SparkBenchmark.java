package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A join of random long keys that sums an int of each side, in a local Spark with two threads and cached tables. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3)
@Measurement(iterations = 5)
@Fork(1)
public class SparkBenchmark {
    private static final int PARTITIONS = 4;

    public enum Contender {
        LANEWORK,
        SPARK_HASH,
        SPARK_SORT_MERGE
    }

    @Param
    public Contender contender;

    /** Tables that are cached by their key need no shuffle, so that the join is most of the query. */
    @Param({"false", "true"})
    public boolean shuffled;

    /** Of the probe side. The build side has a quarter as many, with unique keys. */
    @Param("24")
    public int log2Rows;

    private SparkSession spark;
    private long expected;
    private Dataset<Row> query;

    @Setup
    public void load() {
        spark = (contender == Contender.LANEWORK ? Sessions.withLanework("local[2]") : Sessions.stock("local[2]"))
                .config("spark.sql.shuffle.partitions", PARTITIONS)
                .getOrCreate();
        long rows = 1L << log2Rows;
        String partner = "pmod(xxhash64(id), " + rows / 4 + ")";
        cache("l", "SELECT xxhash64(" + partner + ") AS k, CAST(id % 1000 AS INT) AS v FROM range(" + rows + ")");
        cache("r", "SELECT xxhash64(id) AS k, CAST(id AS INT) AS v FROM range(" + rows / 4 + ")");
        expected = spark.sql("SELECT sum(id % 1000) - sum(" + partner + ") FROM range(" + rows + ")")
                .first()
                .getLong(0);
    }

    private void cache(String name, String sql) {
        Dataset<Row> table = spark.sql(sql);
        table = shuffled ? table : table.repartition(PARTITIONS, table.col("k"));
        table.cache().count();
        table.createOrReplaceTempView(name);
    }

    @Benchmark
    public void join() {
        String hint = contender == Contender.SPARK_SORT_MERGE ? "MERGE" : "SHUFFLE_HASH";
        query = spark.sql("SELECT /*+ " + hint + "(r) */ sum(l.v) - sum(r.v) FROM l JOIN r USING (k)");
        assertThat(query.collectAsList().getFirst().getLong(0)).isEqualTo(expected);
    }

    @TearDown
    public void verifyPlan() {
        spark.stop();
        assertThat(Sessions.joins(query))
                .map(SparkPlan::nodeName)
                .containsExactly(
                        switch (contender) {
                            case LANEWORK -> "LaneworkHashJoin";
                            case SPARK_HASH -> "ShuffledHashJoin";
                            case SPARK_SORT_MERGE -> "SortMergeJoin";
                        });
    }
}

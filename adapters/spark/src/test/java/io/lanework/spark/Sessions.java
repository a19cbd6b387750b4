package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanHelper;
import scala.runtime.BoxedUnit;

/** Starts Spark on the loopback address, and looks into its plans. */
final class Sessions {
    private static final AdaptiveSparkPlanHelper PLANS = new AdaptiveSparkPlanHelper() {};

    private Sessions() {}

    /** Without a hint, such a session plans sort-merge joins, which Lanework leaves alone. */
    static SparkSession.Builder stock(String master) {
        return SparkSession.builder()
                .master(master)
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config(
                        "spark.sql.warehouse.dir",
                        Path.of("target/warehouse").toAbsolutePath().toString())
                .config("spark.sql.shuffle.partitions", 3)
                .config("spark.sql.autoBroadcastJoinThreshold", -1);
    }

    static SparkSession.Builder withLanework(String master) {
        return stock(master).config("spark.sql.extensions", "io.lanework.spark.LaneworkExtensions");
    }

    /** The joins of a query that has run. */
    static List<SparkPlan> joins(Dataset<Row> query) {
        List<SparkPlan> joins = new ArrayList<>();
        PLANS.foreach(query.queryExecution().executedPlan(), node -> {
            if (node.nodeName().contains("Join")) {
                joins.add(node);
            }
            return BoxedUnit.UNIT;
        });
        return joins;
    }

    /**
     * Runs a query with each {@code HINT} as a shuffled hash join, which must be Lanework's, and again as Spark's sort-merge join.
     * Returns the first.
     */
    static Dataset<Row> assertAgreesWithSpark(SparkSession spark, String sql) {
        Dataset<Row> ours = spark.sql(sql.replace("HINT", "SHUFFLE_HASH"));
        Dataset<Row> stock = spark.sql(sql.replace("HINT", "MERGE"));
        assertThat(rows(ours)).as(sql).isNotEmpty().isEqualTo(rows(stock));
        assertThat(joins(ours))
                .as(sql)
                .map(SparkPlan::nodeName)
                .isNotEmpty()
                .allMatch(name -> name.startsWith("LaneworkHashJoin"));
        assertThat(joins(stock))
                .map(SparkPlan::nodeName)
                .isNotEmpty()
                .allMatch(name -> name.startsWith("SortMergeJoin"));
        return ours;
    }

    static List<String> rows(Dataset<Row> query) {
        return query.collectAsList().stream().map(Row::toString).sorted().toList();
    }
}

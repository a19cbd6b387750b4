package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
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

    static SparkSession.Builder onLoopback(String master) {
        return SparkSession.builder()
                .master(master)
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config(
                        "spark.sql.warehouse.dir",
                        Path.of("target/warehouse").toAbsolutePath().toString());
    }

    /** Without a hint, such a session plans sort-merge joins. */
    static SparkSession.Builder stock(String master) {
        return onLoopback(master)
                .config("spark.sql.shuffle.partitions", 3)
                .config("spark.lanework.minInputSize", 0)
                .config("spark.sql.autoBroadcastJoinThreshold", -1);
    }

    static SparkSession.Builder withLanework(String master) {
        return stock(master).config("spark.sql.extensions", "io.lanework.spark.LaneworkExtensions");
    }

    /** The joins of a query that has run. */
    static List<SparkPlan> joins(Dataset<Row> query) {
        return nodes(query).stream()
                .filter(node -> node.nodeName().contains("Join"))
                .toList();
    }

    static List<SparkPlan> nodes(Dataset<Row> query) {
        List<SparkPlan> nodes = new ArrayList<>();
        PLANS.foreach(query.queryExecution().executedPlan(), node -> {
            nodes.add(node);
            return BoxedUnit.UNIT;
        });
        return nodes;
    }

    /**
     * Runs a query with each {@code HINT} as a shuffled hash join, and again as Spark's sort-merge join. Returns the first.
     *
     * @param isReplaced whether the hash joins must be Lanework's, or else Spark's
     */
    static Dataset<Row> assertAgreesWithSpark(SparkSession spark, boolean isReplaced, String sql) {
        Dataset<Row> ours = spark.sql(sql.replace("HINT", "SHUFFLE_HASH"));
        Dataset<Row> stock = spark.sql(sql.replace("HINT", "MERGE"));
        assertThat(rows(ours)).as(sql).isNotEmpty().isEqualTo(rows(stock));
        assertThat(joins(ours))
                .as(sql)
                .map(SparkPlan::nodeName)
                .isNotEmpty()
                .allMatch(name -> name.startsWith(isReplaced ? "LaneworkHashJoin" : "ShuffledHashJoin"));
        assertThat(joins(stock))
                .map(SparkPlan::nodeName)
                .isNotEmpty()
                .allMatch(name -> name.startsWith("SortMergeJoin"));
        return ours;
    }

    static List<String> rows(Dataset<Row> query) {
        return sorted(query.collectAsList());
    }

    static List<String> sorted(List<Row> rows) {
        return rows.stream()
                .map(row -> Arrays.deepToString(
                        IntStream.range(0, row.size()).mapToObj(row::get).toArray()))
                .sorted()
                .toList();
    }

    static void await(BooleanSupplier condition) {
        for (int turn = 0; !condition.getAsBoolean(); turn++) {
            assertThat(turn).as("turns of waiting").isLessThan(3000);
            LockSupport.parkNanos(20_000_000);
        }
    }

    /** What the extension logs from now on. */
    static StringWriter captureLog() {
        StringWriter log = new StringWriter();
        Appender appender = WriterAppender.newBuilder()
                .setName("test" + System.nanoTime())
                .setTarget(log)
                .build();
        appender.start();
        LoggerContext.getContext(false).getLogger("io.lanework.spark").addAppender(appender);
        return log;
    }
}

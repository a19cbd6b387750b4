package io.lanework.spark.internal.join;

import io.lanework.joins.JoinTable;
import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** A join's SQL metrics. They bear the names of Spark's own, where it has them. */
record JoinSqlMetrics(
        SQLMetric outputRows,
        SQLMetric buildRows,
        SQLMetric buildBytes,
        SQLMetric buildMillis,
        SQLMetric probeNanos,
        SQLMetric spilledBytes)
        implements Serializable {
    static JoinSqlMetrics create(SparkContext spark) {
        return new JoinSqlMetrics(
                SQLMetrics.createMetric(spark, "number of output rows"),
                SQLMetrics.createMetric(spark, "number of build rows"),
                SQLMetrics.createSizeMetric(spark, "data size of build side", -1),
                SQLMetrics.createTimingMetric(spark, "time to build hash map", -1),
                SQLMetrics.createNanoTimingMetric(spark, "time to probe", -1),
                SQLMetrics.createSizeMetric(spark, "spill size", -1));
    }

    /** @param start the {@link System#nanoTime} at which building began */
    void addTable(JoinTable table, long start) {
        buildRows.add(table.size());
        buildBytes.add(table.byteSize());
        buildMillis.add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }

    Map<String, SQLMetric> byName() {
        return Map.ofEntries(
                Map.entry("numOutputRows", outputRows),
                Map.entry("numBuildRows", buildRows),
                Map.entry("buildDataSize", buildBytes),
                Map.entry("buildTime", buildMillis),
                Map.entry("probeTime", probeNanos),
                Map.entry("spillSize", spilledBytes));
    }
}

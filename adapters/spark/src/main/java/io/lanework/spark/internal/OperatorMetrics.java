package io.lanework.spark.internal;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** A join's SQL metrics. They bear the names of Spark's own, where it has them. */
public record OperatorMetrics(SQLMetric outputRows, SQLMetric buildRows, SQLMetric buildBytes, SQLMetric buildMillis)
        implements Serializable {
    public static OperatorMetrics create(SparkContext spark) {
        return new OperatorMetrics(
                SQLMetrics.createMetric(spark, "number of output rows"),
                SQLMetrics.createMetric(spark, "number of build rows"),
                SQLMetrics.createSizeMetric(spark, "data size of build side", -1),
                SQLMetrics.createTimingMetric(spark, "time to build hash map", -1));
    }

    public Map<String, SQLMetric> byName() {
        return Map.of(
                "numOutputRows",
                outputRows,
                "numBuildRows",
                buildRows,
                "buildDataSize",
                buildBytes,
                "buildTime",
                buildMillis);
    }
}

package io.lanework.spark.internal.aggregate;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** An aggregate's SQL metrics, under the names of Spark's own. */
record AggregateMetrics(SQLMetric outputRows, SQLMetric peakBytes, SQLMetric spilledBytes, SQLMetric millis)
        implements Serializable {
    static AggregateMetrics create(SparkContext spark) {
        return new AggregateMetrics(
                SQLMetrics.createMetric(spark, "number of output rows"),
                SQLMetrics.createSizeMetric(spark, "peak memory", -1),
                SQLMetrics.createSizeMetric(spark, "spill size", -1),
                SQLMetrics.createTimingMetric(spark, "time in aggregation build", -1));
    }

    Map<String, SQLMetric> byName() {
        return Map.of(
                "numOutputRows", outputRows, "peakMemory", peakBytes, "spillSize", spilledBytes, "aggTime", millis);
    }
}

package io.lanework.spark.internal.rows;

import io.lanework.spark.internal.OperatorMetrics;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.StandIn;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag;

/** The row-based operator. */
@SuppressWarnings("serial") // Spark serializes its own plans
public final class LaneworkHashJoinExec extends StandIn<ShuffledHashJoinExec> {
    private @Nullable OperatorMetrics joinMetrics;

    public LaneworkHashJoinExec(ShuffledHashJoinExec stock) {
        super(stock, ShuffledHashJoinExec.class);
    }

    public static boolean offersTypeOf(ShuffledHashJoinExec join) {
        return JoinTask.kind(join).isPresent();
    }

    @Override
    protected SparkPlan standInFor(ShuffledHashJoinExec changed) {
        return new LaneworkHashJoinExec(changed);
    }

    @Override
    public RDD<InternalRow> doExecute() {
        JoinTask task = JoinTask.of(stock, joinMetrics());
        ClassTag<InternalRow> tag = ClassTag.apply(InternalRow.class);
        return stock.streamedPlan().execute().zipPartitions(stock.buildPlan().execute(), task, tag, tag);
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return Scala.map(joinMetrics().byName());
    }

    private synchronized OperatorMetrics joinMetrics() {
        if (joinMetrics == null) {
            joinMetrics = OperatorMetrics.create(sparkContext());
        }
        return joinMetrics;
    }
}

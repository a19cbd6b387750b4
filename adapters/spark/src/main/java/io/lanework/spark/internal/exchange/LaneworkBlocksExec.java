package io.lanework.spark.internal.exchange;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.StandIn;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** Gives a broadcast its batches, each {@link ShuffleBlock} as one row. */
@SuppressWarnings("serial") // Spark serializes its own plans
final class LaneworkBlocksExec extends StandIn<ColumnarToRowExec> {
    private @Nullable BlockMetrics blockMetrics;

    LaneworkBlocksExec(ColumnarToRowExec stock) {
        super(stock, ColumnarToRowExec.class);
    }

    @Override
    protected SparkPlan standInFor(ColumnarToRowExec changed) {
        return new LaneworkBlocksExec(changed);
    }

    @Override
    public String nodeName() {
        return "LaneworkBlocks";
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return BlockWriter.blocksOf(stock.child(), List.of(), 1, false, blockMetrics());
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return Scala.map(blockMetrics().byName());
    }

    synchronized BlockMetrics blockMetrics() {
        if (blockMetrics == null) {
            blockMetrics = BlockMetrics.create(sparkContext());
        }
        return blockMetrics;
    }
}

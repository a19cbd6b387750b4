package io.lanework.spark.internal.join;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Settings;
import io.lanework.spark.internal.batch.InputBatches;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.math.BigInt;
import scala.reflect.ClassTag;

/** The join of shuffled partitions. */
@SuppressWarnings("serial") // Spark serializes its own plans
public final class LaneworkColumnarJoinExec extends JoinExec<ShuffledHashJoinExec> {
    /** Spark rounds the size of each shuffled block by up to a tenth. */
    private static final double ROOM_FOR_ERROR = 1.1;

    public LaneworkColumnarJoinExec(ShuffledHashJoinExec stock) {
        this(stock, allColumns(stock));
    }

    private LaneworkColumnarJoinExec(ShuffledHashJoinExec stock, List<Integer> returned) {
        super(stock, ShuffledHashJoinExec.class, returned);
    }

    @Override
    SparkPlan standInFor(ShuffledHashJoinExec changed, List<Integer> returned) {
        return new LaneworkColumnarJoinExec(changed, returned);
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        PartitionJoin task = new PartitionJoin(
                shape(),
                buildSide(),
                expectedRows(stock.buildPlan()),
                Settings.memoryPerTask(sparkContext(), conf()),
                joinMetrics());
        ClassTag<ColumnarBatch> tag = ClassTag.apply(ColumnarBatch.class);
        return InputBatches.of(stock.streamedPlan()).zipPartitions(InputBatches.of(stock.buildPlan()), task, tag, tag);
    }

    /** The rows of each task's build side, by its share of the shuffled bytes; or nothing, where adaptive execution has not measured those. */
    private static List<Integer> expectedRows(SparkPlan build) {
        if (!(build instanceof AQEShuffleReadExec read && read.child() instanceof ShuffleQueryStageExec stage)
                || stage.mapStats().isEmpty()) {
            return List.of();
        }
        long[] bytes = stage.mapStats().get().bytesByPartitionId();
        Option<BigInt> rows = stage.getRuntimeStatistics().rowCount();
        double rowsPerByte = rows.isEmpty()
                ? 0
                : ROOM_FOR_ERROR
                        * rows.get().doubleValue()
                        / Math.max(1.0, (double) LongStream.of(bytes).sum());
        return Scala.list(read.partitionSpecs()).stream()
                .map(spec -> spec instanceof CoalescedPartitionSpec range
                        ? (int) (rowsPerByte
                                * (double) Arrays.stream(bytes, range.startReducerIndex(), range.endReducerIndex())
                                        .sum())
                        : 0)
                .toList();
    }
}

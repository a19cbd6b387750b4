package io.lanework.spark.internal.columnar;

import io.lanework.joins.JoinSide;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Settings;
import io.lanework.spark.internal.StandIn;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.math.BigInt;
import scala.reflect.ClassTag;

/** The columnar join. It spills, and so keeps no order; a rule adds a sort where Spark's join would have promised one. */
@SuppressWarnings("serial") // Spark serializes its own plans
public final class LaneworkColumnarJoinExec extends StandIn<ShuffledHashJoinExec> {
    /** Spark rounds the size of each shuffled block by up to a tenth. */
    private static final double ROOM_FOR_ERROR = 1.1;

    private PartitionJoin.@Nullable Metrics joinMetrics;

    private LaneworkColumnarJoinExec(ShuffledHashJoinExec stock) {
        super(stock, ShuffledHashJoinExec.class);
    }

    /** Throws {@link Unsupported} as {@link JoinShape#of} does. */
    public static LaneworkColumnarJoinExec of(ShuffledHashJoinExec stock) {
        JoinShape.of(stock, stock.condition());
        return new LaneworkColumnarJoinExec(stock);
    }

    @Override
    protected SparkPlan standInFor(ShuffledHashJoinExec changed) {
        return new LaneworkColumnarJoinExec(changed);
    }

    @Override
    public boolean supportsColumnar() {
        return true;
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return Scala.seq(List.of());
    }

    @Override
    public Iterator<Object> stringArgs() {
        return stock.stringArgs().concat(() -> Scala.seq(List.<Object>of("columnar")));
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        JoinSide buildSide = stock.buildSide() instanceof BuildLeft$ ? JoinSide.LEFT : JoinSide.RIGHT;
        PartitionJoin.Task task = new PartitionJoin.Task(
                JoinShape.of(stock, stock.condition()),
                buildSide,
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

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return Scala.map(joinMetrics().byName());
    }

    private synchronized PartitionJoin.Metrics joinMetrics() {
        if (joinMetrics == null) {
            joinMetrics = PartitionJoin.Metrics.create(sparkContext());
        }
        return joinMetrics;
    }
}

package io.lanework.spark.internal.join;

import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTable;
import io.lanework.kernels.Workspace;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.TaskMemory;
import io.lanework.spark.internal.batch.Batches;
import io.lanework.spark.internal.batch.InputBatches;
import io.lanework.spark.internal.exchange.BlockReader;
import io.lanework.spark.internal.exchange.LaneworkBroadcastExchangeExec;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.HashedRelationWithAllNullKeys$;
import org.apache.spark.sql.execution.joins.UnsafeHashedRelation;
import org.apache.spark.sql.execution.joins.ValueRowWithKeyIndex;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** A broadcast join on a {@link SharedTable}. That is built from Lanework's blocks, or else from the rows of Spark's own table. */
@SuppressWarnings("serial") // Spark serializes its own plans
public final class LaneworkBroadcastJoinExec extends JoinExec<BroadcastHashJoinExec> {
    public LaneworkBroadcastJoinExec(BroadcastHashJoinExec stock) {
        this(stock, allColumns(stock));
    }

    private LaneworkBroadcastJoinExec(BroadcastHashJoinExec stock, List<Integer> returned) {
        super(stock, BroadcastHashJoinExec.class, returned);
    }

    @Override
    SparkPlan standInFor(BroadcastHashJoinExec changed, List<Integer> returned) {
        return new LaneworkBroadcastJoinExec(changed, returned);
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        BroadcastQueryStageExec stage = (BroadcastQueryStageExec) stock.buildPlan();
        Task task = new Task(
                UUID.randomUUID(),
                shape(),
                buildSide(),
                stage.broadcast() instanceof LaneworkBroadcastExchangeExec own
                        ? own.blocks()
                        : stage.executeBroadcast(),
                stage.getRuntimeStatistics().rowCount().get().intValue(),
                stage.schema(),
                joinMetrics());
        return InputBatches.of(stock.streamedPlan()).mapPartitions(task, true, ClassTag.apply(ColumnarBatch.class));
    }

    private record Task(
            UUID id,
            JoinShape shape,
            JoinSide buildSide,
            Broadcast<Object> broadcast,
            int rows,
            StructType schema,
            JoinSqlMetrics metrics)
            implements Function1<Iterator<ColumnarBatch>, Iterator<ColumnarBatch>>, Serializable {
        @Override
        public Iterator<ColumnarBatch> apply(Iterator<ColumnarBatch> streamed) {
            if (broadcast.value() instanceof HashedRelationWithAllNullKeys$) {
                return Scala.<ColumnarBatch>seq(List.of()).iterator(); // NOT IN of a list with a null
            }
            JoinTable table = SharedTable.open(id, workspace -> TaskMemory.killable(() -> build(workspace)));
            return new JoinedBatches(shape, buildSide, table, new Batches(streamed, Long.MAX_VALUE), metrics, () -> {})
                    .toScala();
        }

        private JoinTable build(Workspace workspace) {
            long start = System.nanoTime();
            JoinShape.Side side = shape.on(buildSide);
            Iterator<ColumnarBatch> batches = broadcast.value() instanceof HashedRelation relation
                    ? InputBatches.of(rowsOf(relation.asReadOnlyCopy()), schema)
                    : new BlockReader(side.types()).read((InternalRow[]) broadcast.value());
            try (JoinTable.Builder builder = JoinTable.builder(shape.toJoin().using(workspace), buildSide)
                    .expectedRows(rows)) {
                new Batches(batches, Long.MAX_VALUE).forEachRemaining(batch -> builder.add(side.arrange(batch)));
                JoinTable table = builder.build();
                metrics.addTable(table, start);
                return table;
            }
        }

        /** One kind of relation lists its rows, and the others list each key once. */
        private static Iterator<InternalRow> rowsOf(HashedRelation relation) {
            return relation instanceof UnsafeHashedRelation
                    ? relation.valuesWithKeyIndex().map(ValueRowWithKeyIndex::getValue)
                    : relation.keys().flatMap(relation::get);
        }
    }
}

package io.lanework.spark.internal.join;

import io.lanework.joins.Join;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTable;
import io.lanework.spark.internal.TaskMemory;
import io.lanework.spark.internal.batch.Batches;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import scala.Function2;
import scala.collection.Iterator;

/**
 * The join of one partition through a {@link JoinTable}, which spills if it outgrows its limit or what Spark grants. The running task
 * frees it when it ends, however it ends.
 *
 * @param expectedRows the build rows of each task, or nothing
 * @param memoryPerTask what all operators of the task may take together
 */
record PartitionJoin(
        JoinShape shape, JoinSide buildSide, List<Integer> expectedRows, long memoryPerTask, JoinSqlMetrics metrics)
        implements Function2<Iterator<ColumnarBatch>, Iterator<ColumnarBatch>, Iterator<ColumnarBatch>>, Serializable {
    /** Builds the table. A join further down the task has built its own by now, so that this one sees what is left. */
    @Override
    public Iterator<ColumnarBatch> apply(Iterator<ColumnarBatch> streamed, Iterator<ColumnarBatch> built) {
        TaskContext context = TaskContext.get();
        TaskMemory memory =
                TaskMemory.spilling(context, memoryPerTask, shape.outputTypes().size());
        JoinTable table = TaskMemory.killable(() -> build(new Batches(built, memory.batchBytes()), memory, context));
        AtomicBoolean isOpen = new AtomicBoolean(true);
        Runnable release = () -> {
            if (isOpen.getAndSet(false)) {
                metrics.spilledBytes().add(table.spilledBytes());
                context.taskMetrics().incDiskBytesSpilled(table.spilledBytes());
                context.taskMetrics().incPeakExecutionMemory(memory.workspace().peakBytes());
                table.close();
                memory.close();
            }
        };
        context.addTaskCompletionListener((TaskCompletionListener) _ -> release.run());
        return new JoinedBatches(shape, buildSide, table, new Batches(streamed, memory.batchBytes()), metrics, release)
                .toScala();
    }

    private JoinTable build(Batches batches, TaskMemory memory, TaskContext context) {
        long start = System.nanoTime();
        Join join = shape.toJoin().using(memory.workspace().cancelledWhen(context::isInterrupted));
        try (JoinTable.Builder builder = JoinTable.builder(join, buildSide).allowSpilling()) {
            builder.expectedRows(
                    context.numPartitions() == expectedRows.size() ? expectedRows.get(context.partitionId()) : 0);
            while (batches.hasNext()) {
                builder.add(shape.on(buildSide).arrange(batches.next()));
                if (memory.isOverdrawn()) {
                    memory.workspace().trim();
                }
                if (memory.isOverdrawn()) {
                    builder.spill(); // it could not while it was adding
                }
            }
            JoinTable table = builder.build();
            memory.workspace().trim();
            metrics.addTable(table, start);
            return table;
        }
    }
}

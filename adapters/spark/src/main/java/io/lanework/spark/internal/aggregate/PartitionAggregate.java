package io.lanework.spark.internal.aggregate;

import io.lanework.aggregate.Aggregation;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.radix.internal.rows.RowStore;
import io.lanework.spark.internal.TaskMemory;
import io.lanework.spark.internal.batch.Batches;
import io.lanework.spark.internal.batch.Cursor;
import java.io.Serializable;
import java.util.concurrent.TimeUnit;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;

/**
 * The aggregate of one partition. Its groups wait in a store until Spark asks for them. Both spill if they outgrow their limit or what Spark
 * grants, and the running task frees them when it ends, however it ends.
 *
 * @param memoryPerTask what all operators of the task may take together
 */
record PartitionAggregate(AggregateShape shape, long memoryPerTask, AggregateMetrics metrics)
        implements Function1<Iterator<ColumnarBatch>, Iterator<ColumnarBatch>>, Serializable {
    @Override
    public Iterator<ColumnarBatch> apply(Iterator<ColumnarBatch> input) {
        Groups groups = new Groups(TaskContext.get());
        return TaskMemory.killable(() -> groups.fill(input)).toScala();
    }

    private final class Groups extends Cursor<ColumnarBatch> {
        private final TaskContext context;
        private final TaskMemory memory;
        private final Workspace workspace;
        private final Operation operation;
        private final RowStore store;
        private int runs;
        private int nextRun;
        private boolean isClosed;

        Groups(TaskContext context) {
            this.context = context;
            memory = TaskMemory.spilling(
                    context, memoryPerTask, shape.keys().size() + shape.terms().size());
            workspace = memory.workspace().cancelledWhen(context::isInterrupted);
            operation = Operation.beginLasting(workspace);
            store = new RowStore(operation).offered();
            context.addTaskCompletionListener((TaskCompletionListener) _ -> close());
        }

        Groups fill(Iterator<ColumnarBatch> input) {
            long start = System.nanoTime();
            try (Aggregation aggregation =
                    shape.toGroupBy().using(operation.asWorkspace()).open()) {
                new Batches(input.map(shape.inputs()), memory.batchBytes()).forEachRemaining(batch -> {
                    aggregation.add(0, batch);
                    memory.shedOverdraft();
                });
                aggregation.finish(groups -> {
                    operation.resume();
                    store.add(BatchData.open(groups), operation);
                    runs++;
                    memory.shedOverdraft();
                });
            }
            workspace.trim();
            store.seal();
            var _ = store.pin(); // until it is closed
            metrics.millis().add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
            return this;
        }

        @Override
        protected @Nullable ColumnarBatch advance() {
            if (nextRun == runs) {
                close();
                return null;
            }
            BatchData groups = store.run(nextRun++);
            metrics.outputRows().add(groups.size());
            return shape.output(groups);
        }

        private synchronized void close() {
            if (!isClosed) {
                isClosed = true;
                metrics.peakBytes().add(workspace.peakBytes());
                long spilledBytes = operation.memory.meter().spilledBytes();
                metrics.spilledBytes().add(spilledBytes);
                context.taskMetrics().incPeakExecutionMemory(workspace.peakBytes());
                context.taskMetrics().incDiskBytesSpilled(spilledBytes);
                store.close();
                operation.close();
                memory.close();
            }
        }
    }
}

package io.lanework.spark.internal.columnar;

import io.lanework.joins.Join;
import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinProbe;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTable;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Workspace;
import io.lanework.spark.internal.OperatorMetrics;
import io.lanework.spark.internal.Settings;
import io.lanework.spark.internal.TaskMemory;
import java.io.File;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.collection.Iterator;

/** The join of one partition through a {@link JoinTable}, which spills if it outgrows its limit or what Spark grants. The running task frees it when it ends, however it ends. */
final class PartitionJoin extends Cursor<ColumnarBatch> {

    /** A table or a probe copies each batch, so one takes at most this fraction of the limit. */
    private static final int BATCHES_IN_LIMIT = 64;

    /** The buffers of a column, for probing, spilling and output. */
    private static final long BYTES_PER_COLUMN = 64 << 10;

    /** The most that indexing adds to a table. */
    private static final int INDEX_BYTES_PER_ROW = 48;

    record Metrics(OperatorMetrics common, SQLMetric probeNanos, SQLMetric spilledBytes) implements Serializable {
        static Metrics create(SparkContext spark) {
            return new Metrics(
                    OperatorMetrics.create(spark),
                    SQLMetrics.createNanoTimingMetric(spark, "time to probe", -1),
                    SQLMetrics.createSizeMetric(spark, "spill size", -1));
        }

        Map<String, SQLMetric> byName() {
            Map<String, SQLMetric> all = new HashMap<>(common.byName());
            all.putAll(Map.of("probeTime", probeNanos, "spillSize", spilledBytes));
            return all;
        }
    }

    /** @param memory what all joins of the task may take together */
    record Task(JoinShape shape, JoinSide buildSide, List<Integer> expectedRows, long memory, Metrics metrics)
            implements Function2<Iterator<ColumnarBatch>, Iterator<ColumnarBatch>, Iterator<ColumnarBatch>>,
                    Serializable {
        @Override
        public Iterator<ColumnarBatch> apply(Iterator<ColumnarBatch> streamed, Iterator<ColumnarBatch> build) {
            return new PartitionJoin(this, streamed, build, TaskContext.get()).toScala();
        }
    }

    private final Task task;
    private final TaskContext context;
    private final JoinSide streamedSide;
    private final List<DataType> outputTypes;
    private final long bufferBytes;
    private final long limit;
    private final TaskMemory memory;
    private final Batches streamed;
    private @Nullable JoinTable table;
    private @Nullable JoinProbe probe;
    private boolean isProbing;
    private boolean streamEnded;

    /** Builds the table. A join further down the task has built its own by now, so that this one sees what is left. */
    private PartitionJoin(
            Task task,
            Iterator<ColumnarBatch> streamedBatches,
            Iterator<ColumnarBatch> buildBatches,
            TaskContext context) {
        this.task = task;
        this.context = context;
        streamedSide = task.buildSide == JoinSide.LEFT ? JoinSide.RIGHT : JoinSide.LEFT;
        outputTypes = task.shape.outputTypes();
        long left = task.memory - context.taskMemoryManager().getMemoryConsumptionForThisTask();
        bufferBytes = BYTES_PER_COLUMN * outputTypes.size();
        limit = Math.max(Settings.MIN_MEMORY, Math.max(left, task.memory / 4)) + 2 * bufferBytes;
        File[] directories = SparkEnv.get().blockManager().diskBlockManager().localDirs();
        Path directory = directories[(int) (context.taskAttemptId() % directories.length)].toPath();
        memory = TaskMemory.of(context, Workspace.builder().memoryLimit(limit).spillDirectory(directory));
        context.addTaskCompletionListener((TaskCompletionListener) _ -> close());
        streamed = new Batches(streamedBatches, limit / BATCHES_IN_LIMIT);
        build(new Batches(buildBatches, limit / BATCHES_IN_LIMIT));
    }

    private void build(Batches batches) {
        long start = System.nanoTime();
        Join join = task.shape.toJoin().using(memory.workspace().cancelledWhen(context::isInterrupted));
        try (JoinTable.Builder builder = JoinTable.builder(join, task.buildSide).allowSpilling()) {
            builder.expectedRows(
                    context.numPartitions() == task.expectedRows.size()
                            ? task.expectedRows.get(context.partitionId())
                            : 0);
            long rows = 0;
            while (batches.hasNext()) {
                Batch batch = task.shape.on(task.buildSide).arrange(batches.next());
                builder.add(batch);
                rows += batch.size();
                if (memory.isOverdrawn()) {
                    memory.workspace().trim();
                    spillIf(memory.isOverdrawn(), builder); // it could not while it was adding
                }
            }
            memory.workspace().trim();
            long needed = rows * INDEX_BYTES_PER_ROW + bufferBytes;
            long pageForOthers = Math.min(
                    memory.sparkPageBytes(), memory.workspace().currentBytes()); // a sort or an aggregate above
            spillIf(
                    memory.workspace().currentBytes() + needed > limit
                            || (rows > 0 && !memory.hasRoomFor(needed + 2 * pageForOthers)),
                    builder);
            table = builder.build();
            memory.workspace().trim();
            OperatorMetrics metrics = task.metrics.common;
            metrics.buildRows().add(rows);
            metrics.buildBytes().add(table.byteSize());
            metrics.buildMillis().add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
            probe = rows == 0 && !task.shape.keepsUnmatched(streamedSide) ? null : table.newProbe();
        } catch (CancellationException e) {
            context.killTaskIfInterrupted();
            throw e;
        }
    }

    private static void spillIf(boolean isShort, JoinTable.Builder builder) {
        if (isShort) {
            builder.spill();
        }
    }

    @Override
    @Nullable
    ColumnarBatch advance() {
        try {
            JoinBatch rows = probe == null ? null : nextRows(probe);
            if (rows == null) {
                close();
                return null;
            }
            task.metrics.common.outputRows().add(rows.size());
            return ColumnAsVector.batch(outputTypes, rows.size(), rows::column);
        } catch (CancellationException e) {
            context.killTaskIfInterrupted();
            throw e;
        }
    }

    private @Nullable JoinBatch nextRows(JoinProbe cursor) {
        while (isProbing || !streamEnded) {
            Batch batch = isProbing || !streamed.hasNext()
                    ? null
                    : task.shape.on(streamedSide).arrange(streamed.next());
            long start = System.nanoTime();
            if (batch != null) {
                cursor.startInPlace(batch);
            } else if (!isProbing) {
                streamEnded = true;
                cursor.startUnmatched();
            }
            JoinBatch rows = cursor.nextBatch();
            task.metrics.probeNanos.add(System.nanoTime() - start);
            isProbing = rows != null;
            if (isProbing) {
                return rows;
            }
        }
        return null;
    }

    private synchronized void close() {
        if (table != null) {
            task.metrics.spilledBytes.add(table.spilledBytes());
            context.taskMetrics().incDiskBytesSpilled(table.spilledBytes());
            context.taskMetrics().incPeakExecutionMemory(memory.workspace().peakBytes());
            table.close();
            table = null;
        }
        memory.close();
    }
}

package io.lanework.spark.internal.exchange;

import io.lanework.hash.Hashes;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.radix.internal.rows.PartitionOrder;
import io.lanework.radix.internal.rows.RowBuffer;
import io.lanework.spark.internal.Settings;
import io.lanework.spark.internal.TaskMemory;
import io.lanework.spark.internal.batch.Batches;
import io.lanework.spark.internal.batch.Cursor;
import io.lanework.spark.internal.batch.InputBatches;
import io.lanework.spark.internal.batch.SparkTypes;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** One map task's blocks. It collects batches until each partition has many rows, orders those by partition, and gives a block for each. */
final class BlockWriter extends Cursor<InternalRow> {
    /** Rows are picked from so many bytes at random. Each column of them should stay in the cache. */
    private static final long MAX_BYTES = 4 << 20;

    /** So much is collected even if Spark grants nothing. */
    private static final long MIN_BYTES = 1 << 18;

    /** A partition number, its copy and a row id in the order, and a hash. */
    private static final int BYTES_PER_ROW = 3 * Integer.BYTES + Long.BYTES;

    /**
     * @param keys the ordinals of the key columns
     * @param hashedAsLong for each, whether Spark casts it to a long first
     */
    private record Task(
            List<DataType> types,
            List<Integer> keys,
            List<Boolean> hashedAsLong,
            int partitions,
            long memory,
            boolean hasChecksums,
            BlockMetrics metrics)
            implements Function1<Iterator<ColumnarBatch>, Iterator<InternalRow>>, Serializable {
        @Override
        public Iterator<InternalRow> apply(Iterator<ColumnarBatch> batches) {
            return new BlockWriter(this, batches, TaskContext.get()).toScala();
        }
    }

    private final Task task;
    private final Batches input;
    private final TaskContext context;
    private final TaskMemory memory;
    private long maxBytes;

    /** Spark's own shuffle writes each block before it asks for the next. Another might keep it. */
    private final boolean writesAtOnce =
            SparkEnv.get().conf().get("spark.shuffle.manager", "sort").equals("sort");

    private final Operation operation;
    private final RowBuffer buffer;
    private final BlockEncoder encoder = new BlockEncoder();

    // The rows that are being handed out.
    private BatchData ordered = BatchData.of(List.of());

    /** Where each partition starts among them, and where the last ends. */
    private int[] starts = {};

    private Operation step;

    private long[] checksums = {};
    private int nextPartition;

    /** Without keys, all rows go to the one partition, and have no checksum. */
    static RDD<InternalRow> blocksOf(
            SparkPlan input, List<Expression> keys, int partitions, boolean hasChecksums, BlockMetrics metrics) {
        Task task = new Task(
                SparkTypes.ofOutput(input),
                keys.stream()
                        .map(key -> SparkTypes.ordinalOfKey(key, input.output()))
                        .toList(),
                keys.stream().map(key -> key.dataType() instanceof LongType).toList(),
                partitions,
                Settings.memoryPerTask(input.sparkContext(), input.conf()),
                hasChecksums,
                metrics);
        return InputBatches.of(input).mapPartitions(task, false, ClassTag.apply(InternalRow.class));
    }

    private BlockWriter(Task task, Iterator<ColumnarBatch> input, TaskContext context) {
        this.task = task;
        this.context = context;
        memory = TaskMemory.of(context, Workspace.builder());
        maxBytes = Math.clamp(task.memory / 8, MIN_BYTES, MAX_BYTES);
        this.input = new Batches(input, maxBytes);
        operation = Operation.beginLasting(memory.workspace());
        step = operation.nested();
        buffer = new RowBuffer(task.types.stream().map(SparkTypes::of).toList(), operation);
        nextPartition = task.partitions;
        context.addTaskCompletionListener((TaskCompletionListener) _ -> close());
    }

    @Override
    protected @Nullable InternalRow advance() {
        operation.resume();
        while (nextPartition < task.partitions || collect()) {
            int partition = nextPartition++;
            int count = starts[partition + 1] - starts[partition];
            if (count > 0) {
                long start = System.nanoTime();
                UnsafeRow block = encoder.encode(ordered, starts[partition], count, partition, checksums[partition]);
                task.metrics.nanos().add(System.nanoTime() - start);
                return writesAtOnce ? block : block.copy();
            }
        }
        close();
        return null;
    }

    /** Returns whether there were any rows. */
    private boolean collect() {
        step.close();
        buffer.clear();
        long bytes = 0;
        while (bytes + (long) buffer.size() * BYTES_PER_ROW / 2 < maxBytes && input.hasNext()) {
            context.killTaskIfInterrupted();
            BatchData rows = BatchData.open(input.next());
            buffer.append(rows);
            bytes += rows.usedBytes();
            if (memory.isOverdrawn()) {
                maxBytes = Math.clamp(bytes, MIN_BYTES, maxBytes); // so that the buffer grows no further
            }
        }
        if (bytes > 0) {
            long start = System.nanoTime();
            step = operation.nested();
            BatchData rows = buffer.view();
            checksums = new long[task.partitions];
            nextPartition = 0;
            task.metrics.add(rows);
            if (task.keys.isEmpty()) {
                ordered = rows;
                starts = new int[] {0, rows.size()};
            } else {
                partition(rows);
            }
            task.metrics.nanos().add(System.nanoTime() - start);
        }
        return bytes > 0;
    }

    private void partition(BatchData rows) {
        List<Column> keys = IntStream.range(0, task.keys.size())
                .<Column>mapToObj(key -> {
                    ColumnData column = rows.data().get(task.keys.get(key));
                    return task.hashedAsLong.get(key) ? column.asLongs(step) : column;
                })
                .toList();
        MemorySegment ids = step.memory.allocate((long) rows.size() * Integer.BYTES);
        Hashes.sparkPartitioner(task.partitions).assign(keys, ids, step.asWorkspace());
        PartitionOrder order =
                PartitionOrder.of(rows, ids, Integer.BYTES, 0, Math.max(1, Bitmap.bitsFor(task.partitions - 1L)), step);
        starts = order.offsets();
        ordered = order.take(0, task.partitions, (bytes, _) -> step.memory.allocate(bytes));
        if (task.hasChecksums) {
            MemorySegment hashes = step.memory.allocate((long) rows.size() * Long.BYTES);
            Hashes.defaultHash().hash(ordered.columns(), hashes, step.asWorkspace());
            Arrays.setAll(checksums, partition -> sum(hashes, starts[partition], starts[partition + 1]));
        }
    }

    private static long sum(MemorySegment hashes, int first, int end) {
        long sum = 0;
        for (int row = first; row < end; row++) {
            sum += hashes.getAtIndex(ValueLayout.JAVA_LONG, row);
        }
        return sum;
    }

    private synchronized void close() {
        step.close();
        operation.close();
        memory.close();
    }
}

package io.lanework.spark.internal.columnar;

import io.lanework.hash.Hashes;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnBuilder;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.radix.Partitioner;
import io.lanework.spark.internal.TaskMemory;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;

/** One map task's blocks. It collects batches until each partition has many rows, orders those by partition, and gives a block for each. */
final class BlockWriter extends Cursor<InternalRow> {
    /** Rows are picked from so many bytes at random, which should stay in the cache. */
    private static final long MAX_BYTES = 8 << 20;

    /** So much is collected even if Spark grants nothing. */
    private static final long MIN_BYTES = 1 << 18;

    /** A partition number, a place in the order and a hash. */
    private static final int BYTES_PER_ROW = 2 * Integer.BYTES + Long.BYTES;

    /**
     * @param keys the ordinals of the key columns
     * @param hashedAsLong for each, whether Spark casts it to a long first
     */
    record Task(
            List<DataType> types,
            List<Integer> keys,
            List<Boolean> hashedAsLong,
            int partitions,
            long memory,
            boolean hasChecksums,
            SQLMetric rows,
            SQLMetric nanos)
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

    private final List<ColumnBuilder> builders;
    private MemorySegment scratch = MemorySegment.NULL;

    // The rows that are being handed out.
    private List<Column> columns = List.of();
    private MemorySegment order = MemorySegment.NULL;
    private MemorySegment room = MemorySegment.NULL;
    private int[] offsets = {};
    private long[] checksums = {};
    private int nextPartition;

    private BlockWriter(Task task, Iterator<ColumnarBatch> input, TaskContext context) {
        this.task = task;

        this.context = context;
        memory = TaskMemory.of(context, Workspace.builder());
        maxBytes = Math.clamp(task.memory / 8, MIN_BYTES, MAX_BYTES);
        this.input = new Batches(input, maxBytes);
        builders = task.types.stream()
                .map(type -> ColumnBuilder.of(SparkTypes.of(type), memory.workspace()))
                .toList();
        nextPartition = task.partitions;
        context.addTaskCompletionListener((TaskCompletionListener) _ -> close());
    }

    @Override
    @Nullable
    InternalRow advance() {
        while (nextPartition < task.partitions || collect()) {
            int partition = nextPartition++;
            int count = offsets[partition + 1] - offsets[partition];
            if (count > 0) {
                long start = System.nanoTime();
                MemorySegment rows =
                        order.asSlice((long) offsets[partition] * Integer.BYTES, (long) count * Integer.BYTES);
                UnsafeRow block =
                        ShuffleBlock.write(partition, columns, rows, checksums[partition], room, memory.workspace());
                task.nanos.add(System.nanoTime() - start);
                return writesAtOnce ? block : block.copy();
            }
        }
        close();
        return null;
    }

    /** Returns whether there were any rows. */
    private boolean collect() {
        builders.forEach(ColumnBuilder::clear);
        long bytes = 0;
        while (bytes + (long) builders.getFirst().size() * BYTES_PER_ROW / 2 < maxBytes && input.hasNext()) {
            context.killTaskIfInterrupted();
            List<Column> rows = input.next();
            for (int i = 0; i < rows.size(); i++) {
                builders.get(i).append(rows.get(i));
            }

            bytes += Columns.bytes(rows);
            if (memory.isOverdrawn()) {
                maxBytes = Math.clamp(
                        Math.max(bytes, scratch.byteSize() / 2),
                        MIN_BYTES,
                        maxBytes); // so that the builders grow no further
            }
        }
        if (bytes > 0) {
            long start = System.nanoTime();
            partition(
                    bytes + ShuffleBlock.overhead(task.types.size()),
                    builders.getFirst().size());
            task.nanos.add(System.nanoTime() - start);
        }
        return bytes > 0;
    }

    /** The scratch memory has room for a block of all rows, and the arrays for each row. */
    private void partition(long bytes, int rows) {
        long needed = bytes + (rows + 1L) * BYTES_PER_ROW;
        if (scratch.byteSize() < needed) {
            releaseScratch();
            scratch = memory.allocate(needed + needed / 16);
        }
        SegmentAllocator allocator = SegmentAllocator.slicingAllocator(scratch);
        columns = builders.stream().map(ColumnBuilder::view).toList();
        room = allocator.allocate(bytes, Long.BYTES);
        MemorySegment ids = allocator.allocate(ValueLayout.JAVA_INT, rows);
        order = allocator.allocate(ValueLayout.JAVA_INT, rows);
        MemorySegment spare = allocator.allocate(ValueLayout.JAVA_LONG, rows);
        List<Column> keys = IntStream.range(0, task.keys.size())
                .mapToObj(key -> asHashed(columns.get(task.keys.get(key)), task.hashedAsLong.get(key)))
                .toList();
        Hashes.sparkPartitioner(task.partitions).assign(keys, ids, memory.workspace());
        offsets = Partitioner.byIds(ids, task.partitions)
                .using(memory.workspace())
                .partitionWithRows(Column.ofInts(ids), spare, order);
        checksums = new long[task.partitions];
        if (task.hasChecksums) {
            Hashes.defaultHash().hash(columns, spare, memory.workspace());
            for (int row = 0; row < rows; row++) {
                checksums[ids.getAtIndex(ValueLayout.JAVA_INT, row)] += spare.getAtIndex(ValueLayout.JAVA_LONG, row);
            }
        }
        task.rows.add(rows);
        nextPartition = 0;
    }

    private static Column asHashed(Column key, boolean asLong) {
        if (!asLong || key.type() == ColumnType.LONG) {
            return key;
        }
        MemorySegment values = key.values();
        long[] longs = new long[key.size()];
        Arrays.setAll(longs, row -> switch (key.type()) {
            case BYTE -> values.get(ValueLayout.JAVA_BYTE, row);
            case SHORT -> values.getAtIndex(ValueLayout.JAVA_SHORT, row);
            default -> values.getAtIndex(ValueLayout.JAVA_INT, row);
        });
        return key.validityBitmap()
                .map(bitmap -> Column.of(longs).withValidity(bitmap, key.validityOffset()))
                .orElse(Column.of(longs));
    }

    private void releaseScratch() {
        if (scratch.byteSize() > 0) {
            memory.release(scratch);
            scratch = MemorySegment.NULL;
        }
    }

    private synchronized void close() {
        builders.forEach(ColumnBuilder::close);
        releaseScratch();
        memory.close();
    }
}

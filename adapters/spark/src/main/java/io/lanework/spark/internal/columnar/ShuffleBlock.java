package io.lanework.spark.internal.columnar;

import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.radix.internal.rows.PartitionOrder;
import io.lanework.spark.internal.Scala;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import scala.Function1;
import scala.Product2;
import scala.Tuple2;
import scala.collection.Iterator;

/**
 * The rows of one partition, as one record of Spark's shuffle. That moves them as an {@code UnsafeRow}, of which only the bytes count:
 *
 * <pre>
 * partition | rows | checksum | for each column: where its values, data and validity start, and their lengths | the buffers
 * </pre>
 *
 * <p>Each cell of the header is a long. The checksum is the sum of the rows' hashes, so it does not depend on their order or their blocks.
 */
final class ShuffleBlock {
    private static final int PARTITION = 0;
    private static final int ROWS = 1;
    private static final int CHECKSUM = 2;
    private static final int FIXED_CELLS = 3;
    private static final int BUFFERS = 3;

    private ShuffleBlock() {}

    /** The most that a block of some of these rows takes: their values and nulls, its header, and the padding of its buffers. */
    static long maxBytes(BatchData rows) {
        return rows.usedBytes()
                + FIXED_CELLS * Long.BYTES
                + rows.columnCount() * (rows.size() / Byte.SIZE + (3L * BUFFERS + 1) * Long.BYTES);
    }

    /** Takes one partition of columns with long offsets, into native {@code room} that could hold all rows. The block lies there. */
    static UnsafeRow write(PartitionOrder rows, int partition, long checksum, MemorySegment room) {
        long[] header = new long[FIXED_CELLS + 2 * BUFFERS * rows.rows().columnCount()];
        header[PARTITION] = partition;
        header[CHECKSUM] = checksum;
        SegmentAllocator allocator = SegmentAllocator.slicingAllocator(room);
        allocator.allocate(ValueLayout.JAVA_LONG, header.length);
        int cell = FIXED_CELLS;
        Batch batch = rows.take(partition, partition + 1, allocator);
        header[ROWS] = batch.size();
        for (Column taken : batch.columns()) {
            for (MemorySegment buffer :
                    List.of(taken.values(), taken.data(), taken.validityBitmap().orElse(MemorySegment.NULL))) {
                header[cell++] = buffer.byteSize() == 0 ? 0 : buffer.address() - room.address();
                header[cell++] = buffer.byteSize();
            }
        }
        room.copyFrom(MemorySegment.ofArray(header));

        UnsafeRow block = new UnsafeRow(1);
        block.pointTo(
                null,
                room.address(),
                Math.toIntExact(allocator.allocate(0, Long.BYTES).address() - room.address()));
        return block;
    }

    private static long cell(InternalRow block, int index) {
        UnsafeRow row = (UnsafeRow) block;
        return Platform.getLong(row.getBaseObject(), row.getBaseOffset() + (long) index * Long.BYTES);
    }

    /** A block that the shuffle has read lies in an array. */
    private static MemorySegment bytesOf(InternalRow block) {
        UnsafeRow row = (UnsafeRow) block;
        return MemorySegment.ofArray((byte[]) row.getBaseObject())
                .asSlice(row.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET, row.getSizeInBytes());
    }

    static Iterator<ColumnarBatch> read(InternalRow[] blocks, List<DataType> types) {
        return Scala.seq(Arrays.asList(blocks)).iterator().map(new Reader(types));
    }

    /** Gives a block the key that Spark's shuffle goes by. */
    record WithPartition() implements Function1<InternalRow, Product2<Object, InternalRow>>, Serializable {
        @Override
        public Product2<Object, InternalRow> apply(InternalRow block) {
            return new Tuple2<>((int) cell(block, PARTITION), block);
        }
    }

    /** Views a block as a batch. */
    record Reader(List<DataType> types) implements Function1<InternalRow, ColumnarBatch>, Serializable {
        @Override
        public ColumnarBatch apply(InternalRow block) {
            int rows = (int) cell(block, ROWS);
            return ColumnAsVector.batch(types, rows, column -> {
                ColumnType type = SparkTypes.of(types.get(column));
                MemorySegment values = buffer(block, column, 0);
                Column all = type == ColumnType.BINARY
                        ? Column.ofLargeBinary(values, buffer(block, column, 1))
                        : Columns.wrap(type, rows, values);
                MemorySegment validity = buffer(block, column, 2);
                return validity.byteSize() == 0 ? all : all.withValidity(validity, 0);
            });
        }

        private static MemorySegment buffer(InternalRow block, int column, int buffer) {
            int cell = FIXED_CELLS + 2 * (BUFFERS * column + buffer);
            return bytesOf(block).asSlice(cell(block, cell), cell(block, cell + 1));
        }
    }

    /** By this, Spark notices that a task which ran again has given a partition other rows. */
    @SuppressWarnings("serial") // Spark's own class is serializable
    static final class Checksum extends RowBasedChecksum {
        private long sum;

        @Override
        public long calculateRowChecksum(Object key, Object block) {
            return cell((InternalRow) block, CHECKSUM);
        }

        @Override
        public void update(Object key, Object block) {
            sum += calculateRowChecksum(key, block);
        }

        @Override
        public long getValue() {
            return sum;
        }
    }
}

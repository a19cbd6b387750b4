package io.lanework.spark.internal;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.Platform;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Turns the keys of a batch of rows into columns. As in Spark's own hash join, keys are equal if their unsafe forms are: the
 * planner has already cast both sides to one type, normalized floats, and split each null-safe key in two.
 */
final class KeyBatch {
    /** The build rows that so many match stay in the cache and the TLB until they are read. */
    static final int ROWS = 1024;

    /** A batch of wide rows ends early. */
    private static final int BYTES = 4 << 20;

    private final UnsafeProjection keysOfRow;
    private final Key[] keys;
    private int size;

    KeyBatch(JoinTask.Side side) {
        keysOfRow = UnsafeProjection.create(side.keys(), side.fields());
        keysOfRow.initialize(TaskContext.getPartitionId());
        keys = CollectionConverters.asJava(side.keys()).stream()
                .map(key -> new Key(columnType(key.dataType()).orElseThrow()))
                .toArray(Key[]::new);
    }

    /** Empty if the type cannot be a key. */
    static Optional<ColumnType> columnType(DataType type) {
        if (UnsafeRow.isFixedLength(type)) {
            return Optional.of(type.defaultSize() <= Integer.BYTES ? ColumnType.INT : ColumnType.LONG);
        }
        boolean isBytes = type instanceof BinaryType
                || type instanceof DecimalType
                || (type instanceof StringType text && text.supportsBinaryEquality());
        return isBytes ? Optional.of(ColumnType.BINARY) : Optional.empty();
    }

    /** Reads the next batch, copies its rows to {@code store}, and returns how many there are. */
    int read(Iterator<InternalRow> rows, RowStore store) {
        for (Key key : keys) {
            key.clear();
        }
        long bytes = 0;
        for (size = 0; size < ROWS && bytes < BYTES && rows.hasNext(); size++) {
            InternalRow row = rows.next();
            UnsafeRow values = keysOfRow.apply(row);
            bytes += (long) store.add(row) + values.getSizeInBytes();
            for (int field = 0; field < keys.length; field++) {
                keys[field].set(size, values, field);
            }
        }
        return size;
    }

    Column[] columns() {
        return Stream.of(keys).map(key -> key.column().slice(0, size)).toArray(Column[]::new);
    }

    private static final class Key {
        private final ColumnType type;
        private final long[] present = new long[ROWS / Long.SIZE];
        private final long[] longs = new long[ROWS];

        /** The values, or the offsets of byte strings. */
        private final int[] ints = new int[ROWS + 1];

        private byte[] data = {};
        private boolean hasNulls;

        Key(ColumnType type) {
            this.type = type;
        }

        void clear() {
            Arrays.fill(present, -1);
            hasNulls = false;
        }

        void set(int row, UnsafeRow values, int field) {
            long slot = 0;
            if (values.isNullAt(field)) {
                present[row / Long.SIZE] &= ~(1L << row);
                hasNulls = true;
            } else {
                slot = values.getLong(field);
            }
            if (type == ColumnType.LONG) {
                longs[row] = slot;
            } else if (type == ColumnType.INT) {
                ints[row] = (int) slot;
            } else {
                append(row, values, slot >> 32, (int) slot);
            }
        }

        private void append(int row, UnsafeRow values, long byteOffset, int length) {
            int end = Math.addExact(ints[row], length);
            if (end > data.length) {
                data = Arrays.copyOf(data, Math.max(end, Math.min(2 * data.length, BYTES)));
            }
            Platform.copyMemory(
                    values.getBaseObject(),
                    values.getBaseOffset() + byteOffset,
                    data,
                    (long) Platform.BYTE_ARRAY_OFFSET + ints[row],
                    length);
            ints[row + 1] = end;
        }

        Column column() {
            Column values = switch (type) {
                case LONG -> Column.of(longs);
                case INT -> Column.of(ints).slice(0, ROWS);
                default -> Column.ofBinary(MemorySegment.ofArray(ints), MemorySegment.ofArray(data));
            };
            return hasNulls ? values.withValidity(MemorySegment.ofArray(present), 0) : values;
        }
    }
}

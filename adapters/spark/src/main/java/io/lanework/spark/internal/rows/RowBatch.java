package io.lanework.spark.internal.rows;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Reads one side of a join a batch at a time, so that the cache misses of its rows can overlap.
 *
 * <p>Spark's own join reads a row only when it needs it, and under a {@code LIMIT} it may never get to one that fails. So a
 * failure ends the batch, and is thrown when the next batch is asked for.
 */
final class RowBatch {
    /** The build rows that so many match stay in the cache and the TLB until they are read. */
    static final int MAX_ROWS = 1024;

    /** A batch of wide rows ends early. */
    static final int MAX_BYTES = 256 << 10;

    private final Iterator<InternalRow> input;
    private final DataType[] types;
    private final RowKeys keys;
    private final RowBuffer copies;
    private @Nullable UnsafeProjection toUnsafe;

    /** The last row, if it had no room among the copies. The input leaves it in place until it is asked for another. */
    private @Nullable UnsafeRow uncopied;

    private @Nullable Exception failure;
    private int size;

    RowBatch(JoinTask.Side side, Iterator<InternalRow> input) {
        this.input = input;
        types = CollectionConverters.asJava(side.fields()).stream()
                .map(Attribute::dataType)
                .toArray(DataType[]::new);
        keys = new RowKeys(side.boundKeys());
        copies = new RowBuffer(types.length);
    }

    /** Reads the next batch, and returns false if there is none. */
    boolean read() {
        size = 0;
        uncopied = null;
        try {
            while (failure == null && uncopied == null && size < MAX_ROWS && input.hasNext()) {
                add(input.next());
            }
        } catch (Exception e) { // Scala throws checked ones undeclared
            failure = e;
        }
        if (size == 0 && failure != null) {
            Platform.throwException(failure);
        }
        return size > 0;
    }

    private void add(InternalRow row) {
        keys.set(size, row);
        UnsafeRow unsafe = row instanceof UnsafeRow already ? already : convert(row);
        if ((long) copies.bytesBefore(size) + unsafe.getSizeInBytes() + keys.bytesBefore(size + 1) > MAX_BYTES) {
            uncopied = unsafe;
        } else {
            copies.set(size, unsafe);
        }
        size++;
    }

    private UnsafeRow convert(InternalRow row) {
        if (toUnsafe == null) {
            toUnsafe = UnsafeProjection.create(types);
        }
        return toUnsafe.apply(row);
    }

    int size() {
        return size;
    }

    RowKeys keys() {
        return keys;
    }

    /** The row is valid until the next call. */
    UnsafeRow row(int index) {
        return uncopied != null && index == size - 1 ? uncopied : copies.get(index);
    }
}

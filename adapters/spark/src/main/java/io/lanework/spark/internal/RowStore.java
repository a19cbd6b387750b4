package io.lanework.spark.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.LongArray;
import org.apache.spark.unsafe.memory.MemoryBlock;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Copies of rows in Spark's pages, found by row id. Each lies behind a long that holds its length. */
final class RowStore implements AutoCloseable {
    private static final long FIRST_PAGE_BYTES = 64 << 10;
    private static final long LARGEST_PAGE_BYTES = 16 << 20;

    private final Seq<Attribute> fields;
    private final TaskMemory memory;
    private final List<MemoryBlock> pages = new ArrayList<>();

    /** For each row, its page in the high half and its byte offset in the low. */
    private @Nullable LongArray addresses;

    private @Nullable UnsafeProjection toUnsafe;
    private long pageFill;
    private int size;

    RowStore(Seq<Attribute> fields, TaskMemory memory) {
        this.fields = fields;
        this.memory = memory;
    }

    /** Returns the bytes that the row takes. */
    int add(InternalRow row) {
        UnsafeRow bytes = row instanceof UnsafeRow unsafe ? unsafe : convert(row);
        int length = bytes.getSizeInBytes();
        MemoryBlock page = pageWithRoom((long) Long.BYTES + length);
        roomForAddress().set(size++, (long) (pages.size() - 1) << 32 | pageFill);
        long at = page.getBaseOffset() + pageFill;
        Platform.putLong(page.getBaseObject(), at, length);
        bytes.writeToMemory(page.getBaseObject(), at + Long.BYTES);
        pageFill += Long.BYTES + length;
        return length;
    }

    private UnsafeRow convert(InternalRow row) {
        if (toUnsafe == null) {
            toUnsafe = UnsafeProjection.create(CollectionConverters.asJava(fields).stream()
                    .map(Attribute::dataType)
                    .toArray(DataType[]::new));
        }
        return toUnsafe.apply(row);
    }

    private MemoryBlock pageWithRoom(long bytes) {
        if (pages.isEmpty() || pageFill + bytes > pages.getLast().size()) {
            long grown = pages.isEmpty()
                    ? FIRST_PAGE_BYTES
                    : Math.min(2 * pages.getLast().size(), LARGEST_PAGE_BYTES);
            pages.add(memory.page(Math.max(bytes, grown)));
            pageFill = 0;
        }
        return pages.getLast();
    }

    private LongArray roomForAddress() {
        LongArray old = addresses;
        if (old != null && size < old.size()) {
            return old;
        }
        LongArray grown = memory.allocateArray(Math.max(2L * size, KeyBatch.ROWS));
        addresses = grown;
        if (old != null) {
            Platform.copyMemory(
                    old.getBaseObject(),
                    old.getBaseOffset(),
                    grown.getBaseObject(),
                    grown.getBaseOffset(),
                    (long) size * Long.BYTES);
            memory.freeArray(old);
        }
        return grown;
    }

    /** Forgets the rows, and keeps the last page for the next ones. */
    void clear() {
        while (pages.size() > 1) {
            memory.free(pages.removeFirst());
        }
        pageFill = 0;
        size = 0;
    }

    /** Returns a reader of up to {@code capacity} rows at a time. */
    Reader reader(int capacity) {
        return new Reader(capacity);
    }

    /** Finds a batch of rows in tight loops, so that their cache misses overlap. */
    final class Reader {
        private final UnsafeRow row = new UnsafeRow(fields.size());
        private final UnsafeRow nulls =
                convert(new GenericInternalRow(fields.size())).copy();
        private final long[] found;
        private final int[] lengths;

        /** Keeps the compiler from dropping loads that only fill the cache. */
        @SuppressWarnings("unused")
        private long touched;

        private Reader(int capacity) {
            found = new long[capacity];
            lengths = new int[capacity];
        }

        /** A row id of -1 stands for a row of nulls. */
        void fetch(int count, IntUnaryOperator rowId) {
            for (int i = 0; i < count; i++) {
                int id = rowId.applyAsInt(i);
                found[i] = id < 0 ? -1 : Objects.requireNonNull(addresses).get(id);
            }
            for (int i = 0; i < count; i++) {
                if (found[i] >= 0) {
                    lengths[i] = (int) word(found[i]);
                }
            }
            for (int i = 0; i < count; i++) {
                if (found[i] >= 0) {
                    touched += word(found[i] + lengths[i]); // the row's last, often in the next cache line
                }
            }
        }

        private long word(long address) {
            MemoryBlock page = pages.get((int) (address >> 32));
            return Platform.getLong(page.getBaseObject(), page.getBaseOffset() + (int) address);
        }

        /** The row is valid until the next call. */
        UnsafeRow get(int index) {
            long address = found[index];
            if (address < 0) {
                return nulls;
            }
            MemoryBlock page = pages.get((int) (address >> 32));
            row.pointTo(page.getBaseObject(), page.getBaseOffset() + (int) address + Long.BYTES, lengths[index]);
            return row;
        }
    }

    @Override
    public void close() {
        pages.forEach(memory::free);
        pages.clear();
        if (addresses != null) {
            memory.freeArray(addresses);
            addresses = null;
        }
    }
}

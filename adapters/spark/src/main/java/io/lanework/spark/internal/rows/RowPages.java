package io.lanework.spark.internal.rows;

import io.lanework.spark.internal.TaskMemory;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.memory.MemoryBlock;

/**
 * Copies of rows in Spark's pages, linked into chains.
 *
 * <pre>
 * entry:    | next pointer and matched flag | row |
 * pointer:  | 0 | page: 13 bits | offset of the row: 22 bits | length of the row: 28 bits |      in words of 8 bytes
 * </pre>
 *
 * Spark gives a task at most 2^13 pages, and every row is a whole number of words.
 */
final class RowPages implements AutoCloseable {
    /** The end of a chain. No row has this pointer, since each lies behind its link. */
    static final long NONE = 0;

    private static final long MATCHED = Long.MIN_VALUE;
    private static final int LENGTH_BITS = 28;
    private static final int OFFSET_BITS = 22;
    private static final long MIN_PAGE_BYTES = 64 << 10;
    private static final long MAX_PAGE_BYTES = 16 << 20;

    /** A new page adds this share to the memory, so little of it lies unused. */
    private static final int GROWTH_DIVISOR = 32;

    private final TaskMemory memory;
    private final List<MemoryBlock> pages = new ArrayList<>();
    private long allocatedBytes;
    private long lastPageFill;

    RowPages(TaskMemory memory) {
        this.memory = memory;
    }

    /** Copies a row, and returns its pointer. */
    long add(long next, UnsafeRow row) {
        int rowBytes = row.getSizeInBytes();
        long entryBytes = (long) Long.BYTES + rowBytes;
        MemoryBlock page = pageWithRoom(entryBytes);
        long rowOffset = lastPageFill + Long.BYTES;
        lastPageFill += entryBytes;

        long start = page.getBaseOffset() + rowOffset;
        Platform.putLong(page.getBaseObject(), start - Long.BYTES, next);
        row.writeToMemory(page.getBaseObject(), start);
        long place = ((long) (pages.size() - 1) << OFFSET_BITS) | (rowOffset / Long.BYTES);
        return (place << LENGTH_BITS) | (rowBytes / Long.BYTES);
    }

    private MemoryBlock pageWithRoom(long entryBytes) {
        if (pages.isEmpty() || lastPageFill + entryBytes > pages.getLast().size()) {
            long largest = Math.clamp(memory.sparkPageBytes(), MIN_PAGE_BYTES, MAX_PAGE_BYTES);
            long wanted = Math.clamp(allocatedBytes / GROWTH_DIVISOR, MIN_PAGE_BYTES, largest);
            // Rows tend to be alike, so a whole number of such entries leaves no gap at the end.
            pages.add(memory.page(Math.max(1, wanted / entryBytes) * entryBytes));
            allocatedBytes += pages.getLast().size();
            lastPageFill = 0;
        }
        return pages.getLast();
    }

    /** The row that was given as {@code next} when this one was added. */
    long next(long pointer) {
        return link(pointer) & ~MATCHED;
    }

    boolean isMatched(long pointer) {
        return (link(pointer) & MATCHED) != 0;
    }

    void markMatched(long pointer) {
        MemoryBlock page = page(pointer);
        Platform.putLong(page.getBaseObject(), start(page, pointer) - Long.BYTES, link(pointer) | MATCHED);
    }

    /** Points {@code view} at a row, and returns it. */
    UnsafeRow row(long pointer, UnsafeRow view) {
        MemoryBlock page = page(pointer);
        view.pointTo(page.getBaseObject(), start(page, pointer), rowBytes(pointer));
        return view;
    }

    /** Loads the link and the last word of a row, which brings a short row into the cache. */
    long touch(long pointer) {
        MemoryBlock page = page(pointer);
        long rowEnd = start(page, pointer) + rowBytes(pointer);
        return link(pointer) + Platform.getLong(page.getBaseObject(), rowEnd - Long.BYTES);
    }

    private long link(long pointer) {
        MemoryBlock page = page(pointer);
        return Platform.getLong(page.getBaseObject(), start(page, pointer) - Long.BYTES);
    }

    private MemoryBlock page(long pointer) {
        return pages.get((int) (pointer >>> (OFFSET_BITS + LENGTH_BITS)));
    }

    private static long start(MemoryBlock page, long pointer) {
        return page.getBaseOffset() + lowBits(pointer >>> LENGTH_BITS, OFFSET_BITS) * Long.BYTES;
    }

    private static int rowBytes(long pointer) {
        return (int) (lowBits(pointer, LENGTH_BITS) * Long.BYTES);
    }

    private static long lowBits(long value, int bits) {
        return value & ((1L << bits) - 1);
    }

    @Override
    public void close() {
        pages.forEach(memory::free);
        pages.clear();
    }
}

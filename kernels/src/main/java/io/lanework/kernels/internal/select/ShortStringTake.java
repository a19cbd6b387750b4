package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A take of flat strings in one loop, for the batches in which it waits for no cache miss: their rows lie close together, or all strings
 * are in the cache. A {@link StringGather} takes the others, in stages whose misses overlap, and names any fault.
 */
final class ShortStringTake {
    /** Says that a batch is not for this class. */
    static final long DECLINED = -1;

    /** Strings are copied in steps of so many bytes. */
    private static final int STEP = 16;

    private static final int LONGEST = 4 * STEP;

    /** The rows of a batch lie close together if they span no more than so many times their number. */
    private static final int SPREAD = 4;

    private final MemorySegment offsets;
    private final MemorySegment data;
    private final long dataBytes;
    private final boolean isCached;

    /** So much of every string is copied at once: two steps, if a branch after the first would often be mispredicted. */
    private final int firstBytes;

    private ShortStringTake(MemorySegment offsets, MemorySegment data, long dataBytes, boolean isCached) {
        this.offsets = offsets;
        this.data = data;
        this.dataBytes = dataBytes;
        this.isCached = isCached;
        firstBytes = dataBytes > 3 * STEP / 4 * (offsets.byteSize() / Integer.BYTES) ? 2 * STEP : STEP;
    }

    /** Returns null unless the column is flat with int offsets, and native or worth a copy for a take of so many rows. */
    static @Nullable ShortStringTake of(ColumnData column, int count, Operation operation) {
        if (!column.isFlat() || column.width() != Integer.BYTES || column.size() == 0 || count < Segments.BATCH) {
            return null;
        }
        MemorySegment offsets = column.values();
        MemorySegment data = column.data();
        long bytes = offsets.byteSize() + data.byteSize();
        boolean isCached = bytes <= 2 * operation.caches().level2();
        // In a copy, a whole step can be read from the last strings too.
        if (isCached && column.size() <= count && bytes <= operation.memory.available() / 8) {
            MemorySegment padded =
                    operation.memory.allocate(data.byteSize() + 2 * STEP).copyFrom(data);
            return new ShortStringTake(NativeWindow.nativeInput(offsets, operation), padded, data.byteSize(), true);
        }
        return offsets.isNative() && data.isNative()
                ? new ShortStringTake(offsets, data, data.byteSize(), isCached)
                : null;
    }

    private boolean suits(MemorySegment ids, long first, int count) {
        long span = (long) ids.getAtIndex(Segments.INT, first + count - 1) - ids.getAtIndex(Segments.INT, first);
        return isCached || (span >= 0 && span <= (long) SPREAD * count);
    }

    /**
     * Returns the bytes of the strings at a batch of native row ids, or {@link #DECLINED}.
     *
     * @param present a bit for each that is not null, unless all are
     */
    long sum(MemorySegment ids, long first, int count, long @Nullable [] present) {
        if (!suits(ids, first, count)) {
            return DECLINED;
        }
        ids = Segments.asNative(ids);
        MemorySegment bounds = Segments.asNative(offsets);
        long bytes = 0;
        long faults = 0;
        for (int i = 0; i < count; i++) {
            long both = NativeMemory.getLong(bounds, 4L * NativeMemory.getInt(ids, 4 * (first + i)));
            long length = (both >> Integer.SIZE) - (int) both;
            faults |= length | (LONGEST - length);
            bytes += present == null ? length : length & -((present[i >>> 6] >>> i) & 1);
        }
        return faults < 0 ? DECLINED : bytes;
    }

    /**
     * Copies such strings to native memory from {@code at} on, and writes where each ends as an int, from {@code firstEnd} on. The rest of {@code out} may be
     * overwritten.
     *
     * @return where the last ends, or {@link #DECLINED}
     */
    long copy(
            MemorySegment ids,
            long first,
            int count,
            long @Nullable [] present,
            MemorySegment ends,
            long firstEnd,
            MemorySegment out,
            long at) {
        if (!suits(ids, first, count)) {
            return DECLINED;
        }
        ids = Segments.asNative(ids);
        ends = Segments.asNative(ends);
        out = Segments.asNative(out);
        MemorySegment bounds = Segments.asNative(offsets);
        MemorySegment in = Segments.asNative(data);
        int firstBytes = this.firstBytes;
        long lastEnd = Math.min(dataBytes, in.byteSize() - firstBytes);
        long lastAt = out.byteSize() - LONGEST;
        for (int i = 0; i < count; i++) {
            long both = NativeMemory.getLong(bounds, 4L * NativeMemory.getInt(ids, 4 * (first + i)));
            long start = (int) both;
            long end = both >> Integer.SIZE;
            long length = end - start;
            if ((start | length | (LONGEST - length) | (lastEnd - end) | (lastAt - at)) < 0) {
                return DECLINED;
            }
            out.set(Segments.LONG, at, NativeMemory.getLong(in, start));
            out.set(Segments.LONG, at + Long.BYTES, NativeMemory.getLong(in, start + Long.BYTES));
            if (firstBytes > STEP) {
                out.set(Segments.LONG, at + 16, NativeMemory.getLong(in, start + 16));
                out.set(Segments.LONG, at + 24, NativeMemory.getLong(in, start + 24));
            }
            if (length > firstBytes) {
                copyRest(in, start, length, out, at);
            }
            at += present == null ? length : length & -((present[i >>> 6] >>> i) & 1);
            ends.set(Segments.INT, 4 * (firstEnd + i), (int) at);
        }
        return at;
    }

    private static void copyRest(MemorySegment in, long start, long length, MemorySegment out, long at) {
        for (long done = STEP, all = (length + STEP - 1) & -STEP; done != all; done += STEP) {
            out.set(Segments.LONG, at + done, NativeMemory.getLong(in, start + done));
            out.set(Segments.LONG, at + done + Long.BYTES, NativeMemory.getLong(in, start + done + Long.BYTES));
        }
    }
}

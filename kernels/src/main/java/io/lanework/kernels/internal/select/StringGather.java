package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One worker's gather of byte strings, a batch at a time: it first finds where they lie, and then copies them. */
public final class StringGather {
    /** A string up to this long is copied as four whole words, with no branch on its length. */
    static final int SHORT = 32;

    /** Copying a string this long is worth a look at whether the caller has cancelled. */
    private static final int LONG = 1 << 16;

    /** A full batch of strings of 1 KiB. */
    private static final long MAX_BATCH_BYTES = 1 << 20;

    private final ColumnData column;
    private final int width;
    private final Operation operation;
    private final Gather startGather;
    private final Gather endGather;
    private final MemorySegment gathered;
    private final long[] starts;
    private final long[] ends;

    StringGather(ColumnData column, int maxRows, Operation operation) {
        this.column = column;
        this.operation = operation;
        width = column.width();
        startGather = Gather.from(column.values(), width);
        endGather = Gather.from(column.values().asSlice(width), width);
        starts = new long[maxRows];
        ends = new long[maxRows];
        gathered = operation.memory.allocate((long) maxRows * width);
    }

    /** The most bytes that one worker should copy for a batch of each of so many columns, unless one string has more. */
    public static long bytesOfBatch(int columns, Operation operation) {
        return Math.min(
                MAX_BATCH_BYTES, operation.memory.limit() / 16 / operation.workers.threads() / Math.max(1, columns));
    }

    /** Refuses a total that the offsets of {@code column} cannot count. */
    static void checkFits(long bytes, ColumnData column) {
        if (column.width() == Integer.BYTES && bytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("the selected rows hold " + bytes + " bytes, but int offsets reach "
                    + Integer.MAX_VALUE + "; select fewer at once, or use Column.ofLargeBinary");
        }
    }

    /**
     * Finds the strings at a batch of native row ids, and returns their bytes.
     *
     * @param present a bit for each that is not null, unless all are
     */
    long locate(MemorySegment ids, long first, int count, long @Nullable [] present) {
        if (column.size() > 0) {
            read(startGather, ids, first, count, starts);
            read(endGather, ids, first, count, ends);
        }
        if (present != null) {
            Bitmap.fillNulls(present, starts, count, 0);
            Bitmap.fillNulls(present, ends, count, 0);
        }
        long limit = column.data().byteSize();
        long bytes = 0;
        for (int i = 0; i < count; i++) {
            long length = ends[i] - starts[i];
            if ((starts[i] | ends[i] | length | (limit - ends[i]) | (Integer.MAX_VALUE - length)) < 0) {
                column.checkedLength(ids.getAtIndex(Segments.INT, first + i), starts[i], ends[i]);
            }
            bytes += length;
        }
        return bytes;
    }

    /** That of a string which {@link #locate} has found. */
    long length(int index) {
        return ends[index] - starts[index];
    }

    private void read(Gather gather, MemorySegment ids, long first, int count, long[] offsets) {
        gather.gather(ids, first, count, gathered, 0);
        MemorySegment memory = Segments.asNative(gathered);
        if (width == Long.BYTES) {
            MemorySegment.copy(memory, Segments.LONG, 0, offsets, 0, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            offsets[i] = memory.get(Segments.INT, (long) i * Integer.BYTES);
        }
    }

    /** Writes where each string ends if the first starts at {@code at}, to native offsets from index {@code first} on. */
    void writeEnds(int count, long at, MemorySegment offsets, long first) {
        offsets = Segments.asNative(offsets);
        for (int i = 0; i < count; i++) {
            at += ends[i] - starts[i];
            Segments.set(offsets, width, first + i, at);
        }
    }

    /** Copies the strings end to end from {@code at} on, and returns where they end. The rest of {@code data} may be overwritten. */
    long copy(int count, MemorySegment data, long at) {
        boolean allNative = column.data().isNative() && data.isNative();
        if (allNative && column.data().byteSize() > operation.caches().level2()) {
            Prefetch.spans(column.data(), starts, count, SHORT);
        }
        for (int i = 0; i < count; i++) {
            for (int next = allNative ? copyShort(i, count, data, at) : i; i < next; i++) {
                at += ends[i] - starts[i];
            }
            if (i < count) {
                at += copyExactly(i, data, at);
            }
        }
        return at;
    }

    /** Copies strings from {@code i} on, and returns the first that is long or lies too near an end. */
    private int copyShort(int i, int count, MemorySegment data, long at) {
        MemorySegment source = Segments.asNative(column.data());
        data = Segments.asNative(data);
        for (; i < count; i++) {
            long start = starts[i];
            long length = ends[i] - start;
            if (length > SHORT || start > source.byteSize() - SHORT || at > data.byteSize() - SHORT) {
                break;
            }
            data.set(Segments.LONG, at, source.get(Segments.LONG, start));
            data.set(Segments.LONG, at + 8, source.get(Segments.LONG, start + 8));
            data.set(Segments.LONG, at + 16, source.get(Segments.LONG, start + 16));
            data.set(Segments.LONG, at + 24, source.get(Segments.LONG, start + 24));
            at += length;
        }
        return i;
    }

    private long copyExactly(int i, MemorySegment data, long at) {
        long length = ends[i] - starts[i];
        if (length >= LONG) {
            operation.checkCancelled();
        }
        MemorySegment.copy(column.data(), starts[i], data, at, length);
        return length;
    }
}

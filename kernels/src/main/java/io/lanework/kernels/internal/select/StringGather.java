package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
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
    private final KeyBatch batch;
    private final long[] starts;
    private final long[] ends;

    StringGather(ColumnData column, int maxRows, Operation operation) {
        this.column = column;
        this.operation = operation;
        width = column.width();
        batch = new KeyBatch(maxRows);
        starts = batch.values;
        ends = batch.packed;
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
            batch.select(ids, first, count);
            batch.loadBounds(column);
        }
        if (present != null) {
            Bitmap.fillNulls(present, starts, count, 0);
            Bitmap.fillNulls(present, ends, count, 0);
        }
        long bytes = 0;
        for (int i = 0; i < count; i++) {
            bytes += ends[i] - starts[i];
        }
        return bytes;
    }

    /** That of a string which {@link #locate} has found. */
    long length(int index) {
        return ends[index] - starts[index];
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
            Prefetch.strings(column.data(), starts, ends, count, SHORT);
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

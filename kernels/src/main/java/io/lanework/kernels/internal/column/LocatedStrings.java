package io.lanework.kernels.internal.column;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.select.StringGather;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One worker's way to the bytes of the strings at any rows of a column, for kernels that take their starts and ends. It brings them
 * together in one native segment: flat native ones where they lie, and others in a copy, unless they are too long for that.
 */
public final class LocatedStrings {
    /** Flat strings on the heap are copied with the bytes between them, if that takes no more for each. */
    private static final int COPIED_BYTES_PER_ROW = 128;

    /** What the bounds count in, if the strings {@link #areTogether}. */
    public MemorySegment data = MemorySegment.NULL;

    private final GrowableBuffer copy;
    private final long maxCopy;
    private final Operation operation;

    private @Nullable StringGather gather;

    /** Not null while the bounds are its places. */
    private @Nullable Views scattered;

    public LocatedStrings(Operation operation) {
        this.operation = operation;
        copy = new GrowableBuffer(operation, true);
        maxCopy = StringGather.bytesOfBatch(2, operation);
    }

    /** Reads the bounds of the batch's strings, as {@link KeyBatch#loadBounds} does. */
    public void read(ColumnData column, KeyBatch batch) {
        scattered = null;
        if (column.entries().encoding() instanceof Views views) {
            gather(column, batch, views);
            return;
        }
        batch.loadBounds(column);
        long[] starts = batch.values;
        long[] ends = batch.packed;
        int count = batch.count;
        data = column.entries().data();
        if (data.isNative()) {
            Prefetch.strings(data, starts, ends, batch.isConsecutive() ? 0 : count, 0);
            return;
        }
        long first = new MinMax().widen(starts, count).min;
        long last = new MinMax().widen(ends, count).max;
        if (count > 0 && last - first <= Math.min(maxCopy, (long) COPIED_BYTES_PER_ROW * count)) {
            data = copy.reserve(0, last - first + 1).copyFrom(data.asSlice(first, last - first));
            for (int i = 0; i < count; i++) {
                starts[i] -= first;
                ends[i] -= first;
            }
        }
    }

    private void gather(ColumnData column, KeyBatch batch, Views views) {
        if (gather == null || !gather.reads(column, batch)) {
            gather = new StringGather(column, batch, operation);
        }
        gather.locate();
        MemorySegment inBulk = gather.copyInBulk(copy, maxCopy);
        if (inBulk != null) {
            data = inBulk;
            return;
        }
        long bytes = 0;
        for (int i = 0; i < batch.count; i++) {
            bytes += gather.length(i);
        }
        if (bytes > maxCopy) {
            scattered = views;
            batch.loadBounds(column);
            return;
        }
        data = copy.reserve(0, bytes + StringGather.STEP);
        gather.copy(0, batch.count, data, 0);
        long end = 0;
        for (int i = 0; i < batch.count; i++) {
            long length = gather.length(i);
            batch.values[i] = end;
            end += length;
            batch.packed[i] = end;
        }
    }

    /** Whether all strings lie in {@link #data}, and that is native. */
    public boolean areTogether() {
        return scattered == null && data.isNative();
    }

    /** The memory of the string with this start, together or not. */
    public MemorySegment sourceOf(long start) {
        return scattered == null ? data : scattered.sourceOf(start);
    }

    /** Where in that memory the string starts. */
    public long offsetOf(long start) {
        return scattered == null ? start : Views.offsetOf(start);
    }
}

package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One worker's reader of checked row ids, with 0 in place of -1 so that a gather needs no branch. */
final class RowIds {
    /** A bit for each id of the batch, which is clear where that was -1. Bits past the batch mean nothing. */
    final long[] found = new long[Segments.BATCH / Long.SIZE];

    /** The native memory that {@link #read} refers to. */
    final MemorySegment memory;

    private final @Nullable NativeWindow window;
    private final boolean anyMissing;

    /** Without {@code rows}, the ids count up from 0. */
    RowIds(@Nullable MemorySegment rows, int count, boolean anyMissing, Operation operation) {
        this.anyMissing = anyMissing;
        window = rows == null ? null : new NativeWindow(rows, Integer.BYTES, operation);
        memory = window == null || anyMissing
                ? operation.memory.allocate((long) Segments.batch(0, count) * Integer.BYTES)
                : window.memory();
        Arrays.fill(found, -1);
    }

    /** Makes a batch readable, and returns the index of its first id. */
    long read(long row, int count) {
        if (window == null) {
            KeyBatch.sequence((int) row, count, memory);
            return 0;
        }
        long first = window.read(row, count);
        if (!anyMissing) {
            return first;
        }
        Segments.copy(window.memory(), first, memory, 0, count, Integer.BYTES);
        Take.zeroMissing(memory, count, found);
        return 0;
    }
}

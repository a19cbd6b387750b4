package io.lanework.hash.internal.input;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Presents a column of fixed width as native memory, a batch at a time, after an optional {@link ValueRewrite}. */
public final class FixedWidthRows {
    private final ColumnWindow window;
    private final @Nullable KernelDispatch<ValueRewrite> rewrite;
    private final int width;
    private final boolean unbuffered;
    private final MemorySegment memory;

    public FixedWidthRows(ColumnData column, @Nullable KernelDispatch<ValueRewrite> rewrite, Operation operation) {
        this.rewrite = rewrite;
        window = new ColumnWindow(column, operation);
        width = rewrite == null ? column.laneWidth() : rewrite.pick(0).width();
        unbuffered = rewrite == null && column.values().isNative() && !column.isNarrow();
        memory = rewrite == null
                ? window.memory()
                : operation.memory.allocate((long) Segments.batch(0, column.size()) * width);
    }

    public int width() {
        return width;
    }

    /** Whether the values are shown where they lie. */
    public boolean isUnbuffered() {
        return unbuffered;
    }

    public MemorySegment memory() {
        return memory;
    }

    /** Makes a batch readable, and returns the index of its first value. */
    public long read(int fromRow, int count) {
        long first = window.read(fromRow, count);
        if (rewrite == null) {
            return first;
        }
        rewrite.pick(count).apply(window.memory(), first, count, memory);
        return 0;
    }
}

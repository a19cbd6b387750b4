package io.lanework.kernels.internal.column;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** As {@link NativeWindow}, for reading a column of fixed width. Booleans, bytes and shorts are shown as ints. */
public final class ColumnWindow {
    private final ColumnData column;
    private final NativeWindow window;
    private final @Nullable NarrowValues narrow;

    public ColumnWindow(ColumnData column, Operation operation) {
        this.column = column;
        int rows = Segments.batch(0, column.size());
        narrow = column.isNarrow() ? new NarrowValues(rows) : null;
        MemorySegment shown =
                column.isNarrow() ? operation.memory.allocate((long) rows * Integer.BYTES) : column.values();
        window = new NativeWindow(shown, column.laneWidth(), operation);
    }

    /** The native memory that {@link #read} refers to. */
    public MemorySegment memory() {
        return window.memory();
    }

    /** Makes a batch readable, and returns the index of its first value. */
    public long read(long firstRow, int count) {
        if (narrow == null) {
            return window.read(firstRow, count);
        }
        narrow.read(column, firstRow, count);
        MemorySegment.copy(narrow.ints, 0, memory(), Segments.INT, 0, count);
        return 0;
    }
}

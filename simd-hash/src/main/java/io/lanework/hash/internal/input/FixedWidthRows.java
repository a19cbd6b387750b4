package io.lanework.hash.internal.input;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Presents a column of fixed width as native memory, a batch at a time, in the form in which it is hashed. */
public final class FixedWidthRows {
    /** What becomes of each value. */
    public enum Form {
        RAW,
        /** The negative zero of floats becomes zero, and every NaN becomes Java's own. */
        CANONICAL,
        /** As {@link #CANONICAL}, but the zeros stay apart. */
        CANONICAL_NAN,
        /** An integer becomes a long. */
        WIDENED;

        /** The form in which values that are equal as keys have equal bits. */
        public static Form ofKeys(ColumnType type) {
            return FloatFormat.of(type) == null ? RAW : CANONICAL;
        }
    }

    private final ColumnData column;
    private final Form form;
    private final int width;
    private final MemorySegment memory;

    // Raw values need only the window, and the other forms only the batch.
    private final @Nullable ColumnWindow window;
    private final KeyBatch batch;

    public FixedWidthRows(ColumnData column, Form form, Operation operation) {
        this.column = column;
        this.form = form;
        width = form == Form.WIDENED ? Long.BYTES : column.laneWidth();
        window = form == Form.RAW ? new ColumnWindow(column, operation) : null;
        batch = new KeyBatch(window == null ? column.size() : 0);
        memory = window == null ? operation.memory.allocate((long) batch.rows.length * width) : window.memory();
    }

    public int width() {
        return width;
    }

    /** Whether the values are shown where they lie. */
    public boolean isUnbuffered() {
        return window != null && column.isFlat() && column.values().isNative() && !column.isNarrow();
    }

    public MemorySegment memory() {
        return memory;
    }

    /** Makes a batch readable, and returns the index of its first value. */
    public long read(int fromRow, int count) {
        if (window != null) {
            return window.read(fromRow, count);
        }
        batch.selectFrom(fromRow, count);
        batch.load(column);
        FloatFormat floats = FloatFormat.of(column.type());
        if (floats != null) {
            floats.canonicalize(batch.values, count, form == Form.CANONICAL_NAN);
        }
        batch.store(batch.values, memory, width, 0);
        return 0;
    }
}

package io.lanework.kernels.internal.column;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.select.DictionaryGather;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** As {@link NativeWindow}, for reading a column of fixed width and any encoding. Booleans, bytes and shorts are shown as ints. */
public final class ColumnWindow {
    private final ColumnData column;
    private final NativeWindow window;
    private final @Nullable NarrowValues narrow;
    private final @Nullable DictionaryGather dictionary;
    private final Operation operation;
    private @Nullable KeyBatch batch;
    private MemorySegment picked = MemorySegment.NULL;

    public ColumnWindow(ColumnData column, Operation operation) {
        this.column = column;
        this.operation = operation;
        int rows = Segments.batch(0, column.size());
        narrow = column.isNarrow() ? new NarrowValues(rows) : null;
        dictionary = column.isFlat() || column.isNarrow() ? null : new DictionaryGather(column, rows, operation);

        MemorySegment shown = narrow == null && dictionary == null
                ? column.values()
                : operation.memory.allocate((long) rows * column.laneWidth());
        window = new NativeWindow(shown, column.laneWidth(), operation);
    }

    /** The native memory that {@link #read} refers to. */
    public MemorySegment memory() {
        return window.memory();
    }

    /** Makes a batch readable, and returns the index of its first value. */
    public long read(long firstRow, int count) {
        if (dictionary != null) {
            dictionary.read((int) firstRow, count, memory());
            return 0;
        }
        if (narrow == null) {
            return window.read(firstRow, count);
        }
        narrow.read(column, firstRow, count);
        Segments.copy(narrow.ints, 0, memory(), Segments.INT, 0, count);
        return 0;
    }

    /** As {@link #read(long, int)}, for the rows {@code firstRow + picks[i]} of up to 8 bytes, or for consecutive ones without picks. */
    public long read(int firstRow, int @Nullable [] picks, int count) {
        if (picks == null) {
            return read(firstRow, count);
        }
        if (batch == null) {
            batch = new KeyBatch(column.size());
            picked = operation.memory.allocate((long) batch.rows.length * column.laneWidth());
        }
        batch.select(firstRow, picks, count);
        batch.load(column);
        batch.store(batch.values, picked, column.laneWidth(), 0);
        return 0;
    }

    /** The native memory that a read with these picks has referred to. */
    public MemorySegment memory(int @Nullable [] picks) {
        return picks == null ? memory() : picked;
    }
}

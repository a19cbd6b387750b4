package io.lanework.kernels.internal.select;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NarrowValues;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Native memory for one batch of a column, which a worker fills again and again. */
public final class ColumnBuffer {
    /** For a binary column, its offsets. */
    public final MemorySegment values;

    /** A bit for each row that is not null. It counts only if {@link #view} is told so. */
    public final long[] present = new long[Segments.BATCH / Long.SIZE];

    private final ColumnType type;
    private final int width;
    private final Bitmap validity;
    private final GrowableBuffer data;
    private @Nullable NarrowValues narrow;

    /** Makes room for {@code maxRows} rows like those of {@code shape}. */
    public ColumnBuffer(ColumnData shape, int maxRows, Operation operation) {
        type = shape.type();
        width = shape.width();
        values = operation.memory.allocate((maxRows + 1L) * Math.max(width, 1)).fill((byte) 0);
        validity = new Bitmap(operation.memory.allocate(Segments.BATCH / Byte.SIZE), 0);
        data = new GrowableBuffer(operation, true); // one long string may outgrow any limit
    }

    /** Writes raw values of up to 4 bytes. */
    public void write(int[] ints, int count) {
        if (width == Integer.BYTES) {
            Segments.copy(ints, 0, values, Segments.INT, 0, count);
        } else {
            narrow = narrow == null ? new NarrowValues(Segments.BATCH) : narrow;
            System.arraycopy(ints, 0, narrow.ints, 0, count);
            narrow.write(type, count, values, 0);
        }
    }

    /** Room for the bytes of a batch of strings. */
    MemorySegment data(long bytes) {
        return data.reserve(0, bytes);
    }

    /** The first {@code count} rows, until the buffer is filled again. */
    public ColumnData view(int count, boolean withNulls) {
        if (withNulls) {
            Segments.copy(present, 0, validity.bytes(), Segments.LONG, 0, present.length);
        }
        long bytes = type == ColumnType.BINARY ? (count + 1L) * width : ColumnData.bytesFor(type, count);
        return new ColumnData(type, count, values.asSlice(0, bytes), width, data.memory(), withNulls ? validity : null);
    }
}

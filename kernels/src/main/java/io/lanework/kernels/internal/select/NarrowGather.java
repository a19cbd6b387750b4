package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NarrowValues;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One worker's {@link Gather} of booleans, bytes or shorts. Its output may be any memory, from a row that is a multiple of 8. */
final class NarrowGather implements Gather {
    private final ColumnData column;
    private final @Nullable Gather copy;
    private final NarrowValues values;
    private final MemorySegment copied;

    /** @param copy reads the values as ints from a copy, in place of the column */
    NarrowGather(ColumnData column, @Nullable Gather copy, int maxRows, Operation operation) {
        this.column = column;
        this.copy = copy;
        values = new NarrowValues(maxRows);
        copied = operation.memory.allocate(copy == null ? 0 : (long) maxRows * Integer.BYTES);
    }

    @Override
    public void gather(MemorySegment rows, long first, int count, MemorySegment out, long at) {
        if (copy == null) {
            Segments.copy(rows, Segments.INT, first * Integer.BYTES, values.ints, 0, count);
            values.gather(column, values.ints, count);
        } else {
            copy.gather(rows, first, count, copied, 0);
            Segments.copy(copied, Segments.INT, 0, values.ints, 0, count);
        }
        values.write(column.type(), count, out, at);
    }
}

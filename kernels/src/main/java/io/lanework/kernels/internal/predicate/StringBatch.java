package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.batch.KeyBatch;
import io.lanework.kernels.internal.work.GrowableBuffer;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/** One worker's view of a batch of consecutive strings, end to end in native memory. */
final class StringBatch {
    final long[] starts;
    final long[] ends;
    MemorySegment data = MemorySegment.NULL;

    private final ColumnData column;
    private final KeyBatch batch;
    private final GrowableBuffer copy;

    StringBatch(ColumnData column, Operation operation) {
        this.column = column;
        batch = new KeyBatch(column.size());
        starts = batch.values;
        ends = batch.packed;
        copy = new GrowableBuffer(operation);
    }

    /** Reads and checks the offsets. Bytes on the heap are copied. */
    void load(int firstRow, int count) {
        batch.selectFrom(firstRow, count);
        batch.loadBounds(column.values(), column.width());
        long faults = starts[0] | (column.data().byteSize() - ends[count - 1]);
        for (int i = 0; i < count; i++) {
            faults |= ends[i] | (ends[i] - starts[i]);
        }
        for (int i = 0; faults < 0 && i < count; i++) {
            column.length(firstRow + i);
        }
        data = column.data();
        if (!data.isNative()) {
            long first = starts[0];
            long bytes = ends[count - 1] - first;
            data = copy.reserve(0, bytes + 1).copyFrom(column.data().asSlice(first, bytes));
            for (int i = 0; i < count; i++) {
                starts[i] -= first;
                ends[i] -= first;
            }
        }
    }
}

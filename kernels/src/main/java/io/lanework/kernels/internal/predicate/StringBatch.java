package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.select.StringGather;
import java.lang.foreign.MemorySegment;

/** One worker's view of a batch of consecutive strings, end to end in native memory. */
final class StringBatch {
    final long[] starts;
    final long[] ends;
    MemorySegment data = MemorySegment.NULL;

    private final ColumnData column;
    private final KeyBatch batch;
    private final GrowableBuffer copy;
    private final long maxCopy;

    StringBatch(ColumnData column, Operation operation) {
        this.column = column;
        batch = new KeyBatch(column.size());
        starts = batch.values;
        ends = batch.packed;
        copy = new GrowableBuffer(operation, true);
        maxCopy = StringGather.bytesOfBatch(2, operation);
    }

    /** Runs a test on as many rows at a time as are worth copying for each of its columns. */
    static RowTest inPieces(RowTest test, StringBatch... columns) {
        long[] piece = new long[Segments.BATCH / Long.SIZE];
        return (firstRow, count, bits) -> {
            for (int done = 0, size; done < count; done += size) {
                size = count - done;
                for (StringBatch column : columns) {
                    size = column.rowsThatFit(firstRow + done, size);
                }
                test.test(firstRow + done, size, done == 0 ? bits : piece);
                for (int i = 0; done > 0 && i < size; i++) {
                    int row = done + i;
                    bits[row >>> 6] = (bits[row >>> 6] & ~(1L << row)) | (((piece[i >>> 6] >>> i) & 1) << row);
                }
            }
        };
    }

    private int rowsThatFit(int firstRow, int count) {
        return column.data().isNative() ? count : column.rowsWithin(maxCopy, firstRow, count);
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

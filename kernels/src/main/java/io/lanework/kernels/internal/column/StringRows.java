package io.lanework.kernels.internal.column;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;

/**
 * The rows of a binary column, with their offsets checked. Native data is shown where it lies. Heap data passes through
 * a buffer, as do the rows that end too near the end of the data.
 */
public final class StringRows extends ByteRows {
    /** Stays in L1. A longer row makes the buffer grow. */
    private static final int STAGED_BYTES = 16 << 10;

    private final ColumnData column;
    private final GrowableBuffer buffer;
    private final int[] narrowOffsets;
    private int fromRow;
    private boolean areSingleBytes;

    /** The offsets of the rows from {@link #from} up to here are known to be good. */
    private int checked;

    public StringRows(ColumnData column, Operation operation) {
        super(column.size());
        this.column = column;
        buffer = new GrowableBuffer(operation);
        narrowOffsets = new int[column.width() == Integer.BYTES ? offsets.length : 0];
    }

    @Override
    public void load(int fromRow, int count) {
        super.load(fromRow, count);
        this.fromRow = fromRow;
        long byteOffset = (long) fromRow * column.width();
        if (column.width() == Long.BYTES) {
            MemorySegment.copy(column.values(), Segments.LONG, byteOffset, offsets, 0, count + 1);
        } else {
            MemorySegment.copy(column.values(), Segments.INT, byteOffset, narrowOffsets, 0, count + 1);
            for (int i = 0; i < count + 1; i++) {
                offsets[i] = narrowOffsets[i];
            }
        }
        checked = allGood() ? count : 0;
    }

    private boolean allGood() {
        long lengths = 0;
        for (int i = 0; i < count; i++) {
            lengths |= offsets[i + 1] - offsets[i];
        }
        areSingleBytes = lengths == 1 && offsets[count] - offsets[0] == count;
        return (lengths >>> 31) == 0
                && offsets[0] >= 0
                && offsets[0] <= offsets[count]
                && offsets[count] <= column.data().byteSize();
    }

    /** Whether each row of the batch has one byte. */
    public boolean areSingleBytes() {
        return areSingleBytes && checked == count;
    }

    @Override
    public boolean next() {
        from = to;
        if (from == checked) {
            checkUpToNextNull();
        }
        if (from == count) {
            return false;
        }
        if (!column.data().isNative() || !showInPlace()) {
            stage();
        }
        return true;
    }

    /** Some offset of the batch is bad, which is a fault only if a row that is present depends on it. */
    private void checkUpToNextNull() {
        while (from < count && column.isNull(fromRow + from)) {
            from++;
        }
        for (checked = from; checked < count && !column.isNull(fromRow + checked); checked++) {
            column.checkedLength(fromRow + checked, offsets[checked], offsets[checked + 1]);
        }
    }

    private boolean showInPlace() {
        data = column.data();
        base = 0;
        to = endOfRun(data.byteSize() - READABLE);
        return to > from;
    }

    private void stage() {
        to = Math.max(from + 1, endOfRun(offsets[from] + STAGED_BYTES));
        long bytes = offsets[to] - offsets[from];
        long usual =
                column.data().isNative() ? READABLE : Math.min(column.data().byteSize(), STAGED_BYTES);
        data = buffer.atLeast(Math.max(bytes, usual) + READABLE);
        base = -offsets[from];
        Segments.copy(column.data(), offsets[from], data, 0, bytes, 1);
    }

    /** Finds the first checked row that ends past {@code limit}. */
    private int endOfRun(long limit) {
        int low = from;
        int high = checked;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (offsets[middle + 1] <= limit) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}

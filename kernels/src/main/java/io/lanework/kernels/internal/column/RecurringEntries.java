package io.lanework.kernels.internal.column;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether one batch after another has the same dictionary of strings, so that the work on its entries can be kept. The caller may refill
 * their memory at any time, so they are recognized by their bytes. Which of them are null is left out of account.
 */
public final class RecurringEntries {
    /** Comparing so many bytes of entries costs less than fetching the string of one row. */
    private static final int BYTES_PER_ROW = 128;

    private final GrowableBuffer offsets;
    private final GrowableBuffer data;
    private @Nullable ColumnData known;
    private long rows;

    public RecurringEntries(Operation operation) {
        offsets = new GrowableBuffer(operation);
        data = new GrowableBuffer(operation);
    }

    /** Whether an opened column is a dictionary of flat strings that are few enough to compare, and have at most so many bytes. */
    public static boolean suits(ColumnData column, long maxBytes) {
        ColumnData entries = column.entries();
        return column.dictionaryOrNull() != null
                && column.type() == ColumnType.BINARY
                && entries.isFlat()
                && entries.values().byteSize() + entries.data().byteSize()
                        <= Math.min((long) BYTES_PER_ROW * column.size(), maxBytes);
    }

    /** Turns to the entries of a column that {@link #suits}, and returns whether they were the last ones too. */
    public boolean recurIn(ColumnData column) {
        ColumnData entries = column.entries();
        boolean recur = known != null
                && known.width() == entries.width()
                && known.values().mismatch(entries.values()) < 0
                && known.data().mismatch(entries.data()) < 0;
        if (!recur) {
            known = null;
            rows = 0;
            known = ColumnData.ofBinary(copy(entries.values(), offsets), entries.width(), copy(entries.data(), data));
        }
        rows += column.size();
        return recur;
    }

    /** The rows that have come with the last entries. */
    public long rows() {
        return rows;
    }

    private static MemorySegment copy(MemorySegment bytes, GrowableBuffer buffer) {
        return buffer.atLeast(bytes.byteSize()).asSlice(0, bytes.byteSize()).copyFrom(bytes);
    }
}

package io.lanework.spark.internal.rows;

import io.lanework.kernels.Column;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/** Copies of a batch's rows or keys, end to end on the heap. */
final class RowBuffer {
    private final int[] offsets = new int[RowBatch.MAX_ROWS + 1];
    private final UnsafeRow view;
    private byte[] bytes = {};

    RowBuffer(int fields) {
        view = new UnsafeRow(fields);
    }

    /** Copies {@code row} to place {@code index}, behind the places before it. */
    void set(int index, UnsafeRow row) {
        int end = Math.addExact(offsets[index], row.getSizeInBytes());
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) Math.max(end, Math.min(2L * bytes.length, RowBatch.MAX_BYTES)));
        }
        row.writeToMemory(bytes, (long) Platform.BYTE_ARRAY_OFFSET + offsets[index]);
        offsets[index + 1] = end;
    }

    /** The row is valid until the next call. */
    UnsafeRow get(int index) {
        view.pointTo(bytes, (long) Platform.BYTE_ARRAY_OFFSET + offsets[index], offsets[index + 1] - offsets[index]);
        return view;
    }

    int bytesBefore(int index) {
        return offsets[index];
    }

    /** The first {@code count} rows as byte strings. */
    Column asColumn(int count) {
        return Column.ofBinary(
                MemorySegment.ofArray(offsets).asSlice(0, (count + 1L) * Integer.BYTES), MemorySegment.ofArray(bytes));
    }
}

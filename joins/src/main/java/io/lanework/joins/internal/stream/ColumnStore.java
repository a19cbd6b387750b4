package io.lanework.joins.internal.stream;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.GrowableBuffer;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/** A native copy of the batches of one column. Its owner counts the rows, so those written past that count are forgotten. */
final class ColumnStore {
    private final ColumnType type;
    private final int width;
    private final Operation operation;
    private final GrowableBuffer values;
    private final GrowableBuffer data;
    private final GrowableBuffer validity;

    ColumnStore(ColumnType type, Operation operation) {
        this.type = type;
        this.operation = operation;
        width = type == ColumnType.BINARY ? Long.BYTES : type.byteSize();
        values = new GrowableBuffer(operation);
        data = new GrowableBuffer(operation);
        validity = new GrowableBuffer(operation);
    }

    /** Writes a batch of at least one row, from row {@code at} on. */
    void write(ColumnData batch, int at) {
        if (type == ColumnType.BINARY) {
            writeStrings(batch, at);
        } else {
            long used = (long) at * width;
            operation.copy(
                    batch.values(),
                    values.reserve(used, used + batch.values().byteSize()).asSlice(used));
        }
        writeValidity(batch, at);
    }

    private void writeStrings(ColumnData batch, int at) {
        long used = at == 0 ? 0 : (at + 1L) * Long.BYTES;
        MemorySegment offsets = values.reserve(used, (at + 1L + batch.size()) * Long.BYTES);
        long end = at == 0 ? 0 : offsets.getAtIndex(Segments.LONG, at);
        long first = batch.start(0);
        offsets.setAtIndex(Segments.LONG, at, end);
        operation.forEachBatch(0, batch.size(), (from, count) -> {
            MemorySegment out = Segments.asNative(offsets);
            long start = batch.start((int) from);
            for (int row = (int) from; row < from + count; row++) {
                start += batch.checkedLength(row, start, batch.start(row + 1));
                out.setAtIndex(Segments.LONG, at + 1L + row, end + start - first);
            }
        });
        MemorySegment bytes = batch.data().asSlice(first, batch.start(batch.size()) - first);
        operation.copy(bytes, data.reserve(end, end + bytes.byteSize()).asSlice(end));
    }

    private void writeValidity(ColumnData batch, int at) {
        MemorySegment words = Segments.asNative(validity.reserve(
                Math.ceilDiv(at, Long.SIZE) * (long) Long.BYTES,
                (((long) at + batch.size()) / Long.SIZE + 2) * Long.BYTES));
        Bitmap present = batch.validity();
        int shift = at % Long.SIZE;
        long index = at / Long.SIZE;
        long carry = words.getAtIndex(Segments.LONG, index) & ~(-1L << shift);
        for (long row = 0; row < batch.size(); row += Long.SIZE) {
            long word = present == null ? -1 : present.word(row, (int) Math.min(Long.SIZE, batch.size() - row));
            words.setAtIndex(Segments.LONG, index++, carry | word << shift);
            carry = shift == 0 ? 0 : word >>> -shift;
        }
        words.setAtIndex(Segments.LONG, index, carry);
    }

    /** The first rows, until more are written. */
    ColumnData view(int rows, boolean withValidity) {
        Bitmap bits = withValidity ? new Bitmap(validity.memory(), 0) : null;
        long elements = type == ColumnType.BINARY ? rows + 1L : rows;
        MemorySegment used =
                rows == 0 ? Column.empty(type).values() : values.memory().asSlice(0, elements * width);
        return new ColumnData(
                type, rows, used, rows == 0 && type == ColumnType.BINARY ? Integer.BYTES : width, data.memory(), bits);
    }
}

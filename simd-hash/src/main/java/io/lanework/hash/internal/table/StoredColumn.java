package io.lanework.hash.internal.table;

import io.lanework.hash.internal.input.ByteRows;
import io.lanework.hash.internal.input.FixedWidthRows;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.GrowableBuffer;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/**
 * One column of a table's keys, in the order of their ids and in Arrow's layout, with long offsets. The table counts the
 * keys, so those written past its count are simply forgotten.
 */
final class StoredColumn {
    private final ColumnType type;
    private final int width;
    private final GrowableBuffer values;
    private final GrowableBuffer data;
    private final GrowableBuffer validity;

    /** Whether a column with a validity bitmap was ever appended. Until then this one has none. */
    private boolean nullable;

    StoredColumn(ColumnType type, Operation owner) {
        this.type = type;
        width = type == ColumnType.BINARY ? Long.BYTES : type.byteSize();
        values = new GrowableBuffer(owner);
        data = new GrowableBuffer(owner);
        validity = new GrowableBuffer(owner);
    }

    /** Makes room for the values or offsets of {@code capacity} keys, and keeps the first {@code size}. */
    void reserve(int size, int capacity) {
        values.reserve(size == 0 ? 0 : valueBytes(size), valueBytes(capacity));
        if (type == ColumnType.BINARY) {
            values.memory().set(Segments.LONG, 0, 0);
        }
    }

    private long valueBytes(int keys) {
        return (type == ColumnType.BINARY ? keys + 1L : keys) * width;
    }

    /** The first {@code size} keys, until more are appended. {@link ByteRows#READABLE} bytes follow the last string. */
    ColumnData view(int size) {
        MemorySegment used = values.memory().asSlice(0, valueBytes(size));
        return new ColumnData(
                type, size, used, width, data.memory(), nullable ? new Bitmap(validity.memory(), 0) : null);
    }

    /** Stores the values at {@code first + picks[i]} as the keys from {@code size} on. */
    void appendWords(FixedWidthRows words, long first, int[] picks, int count, int size) {
        MemorySegment in = Segments.asNative(words.memory());
        MemorySegment out = Segments.asNative(values.memory());
        if (picks[count - 1] == count - 1) {
            Segments.copy(in, first, out, size, count, width);
        } else if (width == Integer.BYTES) {
            for (int i = 0; i < count; i++) {
                out.set(Segments.INT, ((long) size + i) * 4, in.get(Segments.INT, (first + picks[i]) * 4));
            }
        } else {
            for (int part = 0; part < width; part += Long.BYTES) {
                for (int i = 0; i < count; i++) {
                    long value = in.get(Segments.LONG, (first + picks[i]) * width + part);
                    out.set(Segments.LONG, ((long) size + i) * width + part, value);
                }
            }
        }
    }

    /** Stores the strings of the rows {@code fromRow + picks[i]} as the keys from {@code size} on. */
    void appendStrings(ColumnData input, int fromRow, int[] picks, int count, int size) {
        MemorySegment offsets = Segments.asNative(values.memory());
        long end = offsets.getAtIndex(Segments.LONG, size);
        for (int i = 0; i < count; i++) {
            int row = fromRow + picks[i];
            int length = input.isNull(row) ? 0 : input.length(row);
            MemorySegment bytes = data.reserve(end, end + length + ByteRows.READABLE);
            if (length > 0) {
                Segments.copy(input.data(), input.start(row), bytes, end, length, 1);
            }
            end += length;
            offsets.setAtIndex(Segments.LONG, size + i + 1L, end);
        }
    }

    /** Records which of the rows just appended are null. */
    void appendNulls(ColumnData input, int fromRow, int[] picks, int count, int size) {
        if (!nullable && input.validity() == null) {
            return;
        }
        long used = Math.ceilDiv(size, Byte.SIZE);
        MemorySegment bitmap =
                Segments.asNative(validity.reserve(nullable ? used : 0, Math.ceilDiv(size + count, Byte.SIZE)));
        if (!nullable) {
            bitmap.asSlice(0, used).fill((byte) -1);
            nullable = true;
        }
        for (int i = 0; i < count; i++) {
            int id = size + i;
            int others = bitmap.get(Segments.BYTE, id >>> 3) & ~(1 << (id & 7));
            int bit = input.isNull(fromRow + picks[i]) ? 0 : 1 << (id & 7);
            bitmap.set(Segments.BYTE, id >>> 3, (byte) (others | bit));
        }
    }

    MemorySegment values() {
        return values.memory();
    }

    MemorySegment data() {
        return data.memory();
    }

    boolean mayHaveNulls() {
        return nullable;
    }

    boolean isNull(int id) {
        return nullable && (Segments.asNative(validity.memory()).get(Segments.BYTE, id >>> 3) >> (id & 7) & 1) == 0;
    }
}

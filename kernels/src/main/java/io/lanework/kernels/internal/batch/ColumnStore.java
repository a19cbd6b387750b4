package io.lanework.kernels.internal.batch;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.GrowableBuffer;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A growing native copy of one column, in Arrow's layout with long offsets. Its owner counts the rows, so those written past that
 * count are simply forgotten, and a write that fails changes nothing.
 */
public final class ColumnStore {
    private final ColumnType type;
    private final int width;
    private final Operation owner;
    private final GrowableBuffer values;
    private final GrowableBuffer data;
    private final GrowableBuffer validity;

    public ColumnStore(ColumnType type, Operation owner) {
        this.type = type;
        this.owner = owner;
        width = type == ColumnType.BINARY ? Long.BYTES : type.byteSize();
        values = new GrowableBuffer(owner);
        data = new GrowableBuffer(owner);
        validity = new GrowableBuffer(owner);
    }

    /** Makes room for {@code capacity} rows, the bytes of strings aside, and keeps the first {@code size}. */
    public void reserve(int size, int capacity) {
        values.reserve(size == 0 ? 0 : valueBytes(size), valueBytes(capacity));
        validity.reserve(Math.ceilDiv(size, Long.SIZE) * (long) Long.BYTES, (capacity / Long.SIZE + 2L) * Long.BYTES);
        if (type == ColumnType.BINARY) {
            values.memory().set(Segments.LONG, 0, 0);
        }
    }

    private long valueBytes(int rows) {
        return (type == ColumnType.BINARY ? rows + 1L : rows) * width;
    }

    /** The first {@code size} rows, until more are written. */
    public ColumnData view(int size, boolean withValidity) {
        // An empty store may have no memory yet, but a binary column has an offset even then.
        MemorySegment used =
                size == 0 && type == ColumnType.BINARY ? MemorySegment.ofArray(new long[1]) : values.memory();
        Bitmap bitmap = withValidity ? new Bitmap(validity.memory(), 0) : null;
        return new ColumnData(type, size, used.asSlice(0, valueBytes(size)), width, data.memory(), bitmap);
    }

    /** Writes a whole batch, from row {@code at} on. */
    public void write(ColumnData batch, int at) {
        reserve(at, at + batch.size());
        if (type == ColumnType.BINARY) {
            writeStrings(batch, at);
        } else {
            owner.workers.copy(batch.values(), values.memory(), (long) at * width);
        }
        Bitmap present = batch.validity();
        for (long row = 0; row < batch.size(); row += Long.SIZE) {
            writeValidity(
                    present == null ? -1 : present.word(row, (int) Math.min(Long.SIZE, batch.size() - row)), at + row);
        }
    }

    private void writeStrings(ColumnData batch, int at) {
        long end = values.memory().getAtIndex(Segments.LONG, at);
        long first = batch.start(0);
        owner.workers.forEachBatch(0, batch.size(), (from, count) -> {
            MemorySegment offsets = Segments.asNative(values.memory());
            long start = batch.start((int) from);
            for (int row = (int) from; row < from + count; row++) {
                start += batch.checkedLength(row, start, batch.start(row + 1));
                offsets.setAtIndex(Segments.LONG, at + 1L + row, end + start - first);
            }
        });
        MemorySegment bytes = batch.data().asSlice(first, batch.start(batch.size()) - first);
        owner.workers.copy(bytes, data.reserve(end, end + bytes.byteSize()).asSlice(end));
    }

    /** Writes the fixed-width values at {@code first + picks[i]}, which ascend, to reserved rows from {@code at} on. */
    public void pickValues(MemorySegment input, long first, int[] picks, int count, int at) {
        MemorySegment in = Segments.asNative(input);
        MemorySegment out = Segments.asNative(values.memory());
        if (picks[count - 1] == count - 1) {
            Segments.copy(in, first, out, at, count, width);
            return;
        }
        for (int part = 0; part < width; part += Integer.BYTES) {
            for (int i = 0; i < count; i++) {
                out.set(
                        Segments.INT,
                        ((long) at + i) * width + part,
                        in.get(Segments.INT, (first + picks[i]) * width + part));
            }
        }
    }

    /** Writes the strings of the rows {@code fromRow + picks[i]} to reserved rows from {@code at} on. */
    public void pickStrings(ColumnData input, int fromRow, int[] picks, int count, int at) {
        MemorySegment offsets = Segments.asNative(values.memory());
        long end = offsets.getAtIndex(Segments.LONG, at);
        for (int i = 0; i < count; i++) {
            int row = fromRow + picks[i];
            int length = input.isNull(row) ? 0 : input.length(row);
            if (length > 0) {
                Segments.copy(input.data(), input.start(row), data.reserve(end, end + length), end, length, 1);
            }
            end += length;
            offsets.setAtIndex(Segments.LONG, at + i + 1L, end);
        }
    }

    /** Records which of the rows {@code fromRow + picks[i]} are null, in reserved rows from {@code at} on. */
    public void pickNulls(@Nullable Bitmap present, int fromRow, int[] picks, int count, int at) {
        for (int first = 0; first < count; first += Long.SIZE) {
            long nulls = 0;
            for (int i = first; present != null && i < Math.min(count, first + Long.SIZE); i++) {
                nulls |= (present.get((long) fromRow + picks[i]) ? 0L : 1L) << i;
            }
            writeValidity(~nulls, (long) at + first);
        }
    }

    /** Writes the bits of 64 rows, and keeps those of the rows before them. */
    private void writeValidity(long bits, long row) {
        MemorySegment words = Segments.asNative(validity.memory());
        long index = row / Long.SIZE;
        int shift = (int) (row % Long.SIZE);
        long before = words.getAtIndex(Segments.LONG, index) & Bitmap.lowBits(shift);
        words.setAtIndex(Segments.LONG, index, before | (bits << shift));
        words.setAtIndex(Segments.LONG, index + 1, shift == 0 ? 0 : bits >>> (Long.SIZE - shift));
    }

    public MemorySegment values() {
        return values.memory();
    }

    public MemorySegment data() {
        return data.memory();
    }

    public Bitmap validity() {
        return new Bitmap(validity.memory(), 0);
    }

    /** The memory held, which only grows. */
    public long byteSize() {
        return values.memory().byteSize()
                + data.memory().byteSize()
                + validity.memory().byteSize();
    }
}

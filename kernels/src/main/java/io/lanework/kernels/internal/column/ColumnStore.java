package io.lanework.kernels.internal.column;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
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
        values.reserve(
                size == 0 ? 0 : valueBytes(size),
                type == ColumnType.BOOLEAN ? bitmapBytes(capacity) : valueBytes(capacity));
        validity.reserve(Math.ceilDiv(size, Long.SIZE) * (long) Long.BYTES, bitmapBytes(capacity));
        if (type == ColumnType.BINARY) {
            values.memory().set(Segments.LONG, 0, 0);
        }
    }

    /** Makes room for {@code capacity} rows whose strings are as long as those of the first {@code size}, which are at least one. */
    public void expect(int size, int capacity) {
        reserve(size, capacity);
        data.reserve(stringBytes(size), (long) ((double) stringBytes(size) / size * capacity));
    }

    /** Bits are written two words at a time. */
    private static long bitmapBytes(int rows) {
        return (rows / Long.SIZE + 2L) * Long.BYTES;
    }

    private long valueBytes(int rows) {
        return type == ColumnType.BINARY ? (rows + 1L) * width : ColumnData.bytesFor(type, rows);
    }

    /** The first {@code size} rows, until more are written. */
    public ColumnData view(int size, boolean withValidity) {
        // An empty store may have no memory yet, but a binary column has an offset even then.
        MemorySegment used =
                size == 0 && type == ColumnType.BINARY ? MemorySegment.ofArray(new long[1]) : values.memory();
        Bitmap bitmap = withValidity ? new Bitmap(validity.memory(), 0) : null;
        return new ColumnData(type, size, used.asSlice(0, valueBytes(size)), width, data.memory(), bitmap);
    }

    /** Keeps the views so far good when more rows are written. */
    public void lend() {
        values.lend();
        data.lend();
        validity.lend();
    }

    /** Writes a whole batch, from row {@code at} on. */
    public void write(ColumnData batch, int at) {
        reserve(at, at + batch.size());
        if (type == ColumnType.BINARY) {
            writeStrings(batch, at);
        } else if (type == ColumnType.BOOLEAN) {
            writeBits(batch.bits(), batch.size(), values, at);
        } else {
            owner.workers.copy(batch.values(), values.memory(), (long) at * width);
        }
        writeBits(batch.validity(), batch.size(), validity, at);
    }

    /** A missing bitmap stands for ones. */
    private static void writeBits(@Nullable Bitmap bits, int count, GrowableBuffer out, int at) {
        for (long row = 0; row < count; row += Long.SIZE) {
            writeWord(bits == null ? -1 : bits.word(row, (int) Math.min(Long.SIZE, count - row)), out, at + row);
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

    /** Writes the rows {@code fromRow + picks[i]}, which ascend and are at least one, to reserved rows from {@code at} on. */
    public void pick(ColumnData input, int fromRow, int[] picks, int count, int at) {
        if (type == ColumnType.BINARY) {
            pickStrings(input, fromRow, picks, count, at);
        } else if (type == ColumnType.BOOLEAN) {
            pickBits(input.bits(), fromRow, picks, count, values, at);
        } else if (picks[count - 1] == count - 1) {
            Segments.copy(input.values(), fromRow, values.memory(), at, count, width);
        } else if (input.isNarrow()) {
            for (int i = 0; i < count; i++) {
                Segments.copy(input.values(), fromRow + picks[i], values.memory(), at + i, 1, width);
            }
        } else {
            pickWords(input.values(), fromRow, picks, count, at);
        }
        pickBits(input.validity(), fromRow, picks, count, validity, at);
    }

    private void pickWords(MemorySegment in, long fromRow, int[] picks, int count, long at) {
        MemorySegment out = Segments.asNative(values.memory());
        long stride = width;
        for (int i = 0; stride == Integer.BYTES && i < count; i++) {
            out.set(Segments.INT, (at + i) * Integer.BYTES, (int)
                    Segments.read(in, Integer.BYTES, (fromRow + picks[i]) * Integer.BYTES));
        }
        for (int part = 0; part + Long.BYTES <= stride; part += Long.BYTES) {
            for (int i = 0; i < count; i++) {
                out.set(
                        Segments.LONG,
                        (at + i) * stride + part,
                        Segments.read(in, Long.BYTES, (fromRow + picks[i]) * stride + part));
            }
        }
    }

    private void pickStrings(ColumnData input, int fromRow, int[] picks, int count, int at) {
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

    private static void pickBits(
            @Nullable Bitmap bits, int fromRow, int[] picks, int count, GrowableBuffer out, int at) {
        for (int first = 0; first < count; first += Long.SIZE) {
            long clear = 0;
            for (int i = first; bits != null && i < Math.min(count, first + Long.SIZE); i++) {
                clear |= (bits.get((long) fromRow + picks[i]) ? 0L : 1L) << i;
            }
            writeWord(~clear, out, (long) at + first);
        }
    }

    /** Writes the bits of 64 rows, and keeps those of the rows before them. */
    private static void writeWord(long bits, GrowableBuffer out, long row) {
        MemorySegment words = Segments.asNative(out.memory());
        long index = row / Long.SIZE;
        int shift = (int) (row % Long.SIZE);
        long before = words.getAtIndex(Segments.LONG, index) & Bitmap.lowBits(shift);
        words.setAtIndex(Segments.LONG, index, before | (bits << shift));
        words.setAtIndex(Segments.LONG, index + 1, shift == 0 ? 0 : bits >>> (Long.SIZE - shift));
    }

    /** The bytes of the strings of the first {@code size} rows. */
    public long stringBytes(int size) {
        return type == ColumnType.BINARY && size > 0 ? values.memory().getAtIndex(Segments.LONG, size) : 0;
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

package io.lanework.kernels.internal.column;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.select.Concatenation;
import io.lanework.kernels.internal.select.Gather;
import io.lanework.kernels.internal.select.StringGather;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A growing native copy of one column, in Arrow's layout with long offsets. Its owner counts the rows, so those written past that
 * count are simply forgotten, and a write that fails changes nothing.
 */
public final class ColumnStore {
    // An encoded batch is decoded in pieces of at most this size, which stay in the cache.
    private static final int DECODED_ROWS = 1 << 12;
    private static final int DECODED_BYTES = 1 << 18;

    private final ColumnType type;
    private final int width;
    private final Operation owner;
    private final GrowableBuffer values;
    private final GrowableBuffer data;
    private final GrowableBuffer validity;
    private @Nullable KeyBatch picked;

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
        validity.reserve(Math.ceilDiv(size, Byte.SIZE), Math.ceilDiv(capacity, Long.SIZE) * (long) Long.BYTES);
        if (type == ColumnType.BINARY) {
            values.memory().set(Segments.LONG, 0, 0);
        }
    }

    /** Makes room for {@code capacity} rows whose strings are as long as those of the first {@code size}, which are at least one. */
    public void expect(int size, int capacity) {
        reserve(size, capacity);
        data.reserve(stringBytes(size), (long) ((double) stringBytes(size) / size * capacity));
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

    /** Writes a whole batch of any encoding, from row {@code at} on. */
    public void write(ColumnData batch, int at) {
        reserve(at, at + batch.size());
        if (!batch.isFlat()) {
            for (int row = 0, count; row < batch.size(); row += count) {
                try (Operation step = owner.nestedSerial()) {
                    count = batch.rowsWithin(DECODED_BYTES, row, Math.min(DECODED_ROWS, batch.size() - row));
                    write(batch.slice(row, count).flat(step), at + row);
                }
            }
            return;
        }
        if (type == ColumnType.BINARY) {
            long end = stringBytes(at);
            MemorySegment bytes = Concatenation.appendOffsets(batch, values.memory(), width, at, owner);
            owner.workers.copy(bytes, data.reserve(end, end + bytes.byteSize()), end);
        } else if (type == ColumnType.BOOLEAN) {
            new BitWriter(values.memory(), at)
                    .append(batch.bits(), batch.size())
                    .finish();
        } else {
            owner.workers.copy(batch.values(), values.memory(), (long) at * width);
        }
        new BitWriter(validity.memory(), at)
                .append(batch.validity(), batch.size())
                .finish();
    }

    /** Writes the rows {@code fromRow + picks[i]}, which ascend and are at least one, to reserved rows from {@code at} on. */
    public void pick(ColumnData input, int fromRow, int[] picks, int count, int at) {
        if (!input.isFlat()) {
            try (Operation step = owner.nestedSerial()) {
                MemorySegment ids = MemorySegment.ofArray(picks).asSlice(0, (long) count * Integer.BYTES);
                ColumnData rest = input.slice(fromRow, input.size() - fromRow);
                write(new Take(ids, rest.size(), step).flat(rest, step.memory::allocate), at);
            }
            return;
        }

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
            Gather.pick(input.values(), fromRow, picks, count, width, values.memory(), at);
        }
        pickBits(input.validity(), fromRow, picks, count, validity, at);
    }

    private void pickStrings(ColumnData input, int fromRow, int[] picks, int count, int at) {
        picked = picked == null || picked.rows.length < count ? new KeyBatch(Segments.roomFor(count)) : picked;
        boolean areAdjacent = picks[count - 1] == count - 1 && input.validity() == null;
        picked.select(fromRow, areAdjacent ? null : picks, count);
        StringGather strings = new StringGather(input, picked, owner);
        long end = values.memory().getAtIndex(Segments.LONG, at);
        long bytes = strings.locatePresent();
        MemorySegment out = data.reserve(end, end + bytes + StringGather.STEP);
        if (areAdjacent) {
            owner.workers.copy(input.data().asSlice(picked.values[0], bytes), out, end);
        } else {
            strings.copy(0, count, out, end);
        }
        strings.writeEnds(count, end, values.memory(), width, at + 1L);
    }

    private static void pickBits(
            @Nullable Bitmap bits, int fromRow, int[] picks, int count, GrowableBuffer out, int at) {
        BitWriter writer = new BitWriter(out.memory(), at);
        for (int first = 0; first < count; first += Long.SIZE) {
            int length = Math.min(Long.SIZE, count - first);
            long word = Bitmap.lowBits(length);
            for (int i = 0; bits != null && i < length; i++) {
                word ^= (bits.get((long) fromRow + picks[first + i]) ? 0L : 1L) << i;
            }
            writer.append(word, length);
        }
        writer.finish();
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

package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.LocatedStrings;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;

/** A column of strings for the slots of a {@link RowLayout}. A slot is whole words, and its last byte is the length: 0 for a null. */
record InlineStrings(ColumnData column, long longest) {
    /** A longer string fills its own cache lines. */
    private static final int LONGEST = 63;

    /** Stops at the first string that does not {@link #fit}. */
    static InlineStrings measure(ColumnData column, Operation operation) {
        int rows = column.size();
        MinMax lengths = MinMax.of(rows, operation.workers.countFor(rows), LONGEST + 1, operation, () -> {
            KeyBatch batch = new KeyBatch(rows);
            return (range, first, count) -> {
                batch.selectFrom(first, count);
                batch.loadBounds(column);
                emptyNulls(column, batch);
                range.min = 0;
                range.max = Math.max(range.max, longestOf(batch));
            };
        });
        return new InlineStrings(column, lengths.max);
    }

    private static void emptyNulls(ColumnData column, KeyBatch batch) {
        if (column.validity() != null) {
            batch.loadValidity(column.validity());
            Bitmap.fillNulls(batch.present, batch.values, batch.count, 0);
            Bitmap.fillNulls(batch.present, batch.packed, batch.count, 0);
        }
    }

    private static int longestOf(KeyBatch batch) {
        int longest = 0;
        for (int i = 0, count = batch.count; i < count; i++) {
            longest = Math.max(longest, (int) (batch.packed[i] - batch.values[i]));
        }
        return longest;
    }

    boolean fit() {
        return longest <= LONGEST;
    }

    int slotBytes() {
        return (int) (longest / Long.BYTES + 1) * Long.BYTES;
    }

    /** Copies the strings of a batch to slots that lie {@code stride} bytes apart, from the start of native memory on. */
    void write(KeyBatch batch, LocatedStrings located, MemorySegment slots, long stride) {
        located.read(column, batch);
        emptyNulls(column, batch);
        long[] starts = batch.values;
        int slotBytes = slotBytes();
        // Whole slots are copied with what follows their strings, as far as the data has that.
        long lastStart = located.areTogether() ? located.data.byteSize() - slotBytes : -1;
        int whole = 0;
        while (whole < batch.count && starts[whole] <= lastStart) {
            whole++;
        }
        for (int word = 0; whole > 0 && word < longest; word += Long.BYTES) {
            copyWords(located.data, starts, word, whole, slots, stride);
        }
        for (int i = whole; i < batch.count; i++) {
            long length = Math.min(batch.packed[i] - starts[i], longest);
            MemorySegment.copy(located.sourceOf(starts[i]), located.offsetOf(starts[i]), slots, i * stride, length);
        }
        writeLengths(batch, slots, slotBytes - 1, stride);
    }

    private static void copyWords(
            MemorySegment data, long[] starts, long word, int count, MemorySegment slots, long stride) {
        data = Segments.asNative(data);
        slots = Segments.asNative(slots);
        for (int i = 0; i < count; i++) {
            NativeMemory.setLong(slots, word + i * stride, NativeMemory.getLong(data, starts[i] + word));
        }
    }

    private static void writeLengths(KeyBatch batch, MemorySegment slots, long byteOffset, long stride) {
        slots = Segments.asNative(slots);
        for (int i = 0, count = batch.count; i < count; i++) {
            slots.set(Segments.BYTE, byteOffset + i * stride, (byte) (batch.packed[i] - batch.values[i]));
        }
    }

    /**
     * Copies the strings at the rows of a batch end to end to native memory, from {@code at} on, and returns where they end. It needs room
     * for whole slots, and leaves where each string ends in the batch's values.
     *
     * @param found a bit for each row, which gets no bytes if that is clear
     */
    long read(MemorySegment slots, long stride, KeyBatch batch, long[] found, MemorySegment out, long at) {
        slots = Segments.asNative(slots);
        long lengthAt = slotBytes() - 1L;
        for (int i = 0, count = batch.count; i < count; i++) {
            batch.packed[i] = at;
            at += NativeMemory.getByte(slots, batch.rows[i] * stride + lengthAt) & -((found[i >>> 6] >>> i) & 1);
            batch.values[i] = at;
        }
        // The last words go first, so that what spills past a string is overwritten by the next ones.
        for (long word = (longest - 1) & -Long.BYTES; word >= 0; word -= Long.BYTES) {
            readWords(slots, stride, batch, word, out);
        }
        return at;
    }

    private static void readWords(MemorySegment slots, long stride, KeyBatch batch, long word, MemorySegment out) {
        slots = Segments.asNative(slots);
        out = Segments.asNative(out);
        int[] rows = batch.rows;
        long[] starts = batch.packed;
        for (int i = 0, count = batch.count; i < count; i++) {
            NativeMemory.setLong(out, starts[i] + word, NativeMemory.getLong(slots, rows[i] * stride + word));
        }
    }
}

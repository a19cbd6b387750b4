package io.lanework.joins.internal.filter;

import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One column of a join condition in native memory, read at the row ids of a batch of pairs. All workers share it. */
final class FilterColumn {
    private final ColumnData column;
    private final Consumer<KeyBatch> encoder;
    private final ColumnData inNativeMemory;

    private final @Nullable Bitmap validity;

    /** The bytes that the rows of a binary column lie in, and the offset of the first. Very many stay on the heap. */
    private final MemorySegment bytes;

    private final long firstByte;

    FilterColumn(ColumnPair columns, JoinSide side, FloatEquality floats, Operation operation) {
        column = columns.on(side);
        encoder = batch -> columns.encode(batch.values, batch.count, side, floats);
        inNativeMemory = column.withValues(NativeWindow.nativeInput(column.values(), operation));

        Bitmap bits = column.validity();
        validity = bits == null ? null : inNativeMemory(bits, column.size(), operation);
        if (column.type() == ColumnType.BINARY) {
            // A slice of a heap column copies only its own bytes.
            MemorySegment data = column.data();
            firstByte = data.isNative() ? 0 : Math.clamp(column.start(0), 0, data.byteSize());
            long end = data.isNative()
                    ? data.byteSize()
                    : Math.clamp(column.start(column.size()), firstByte, data.byteSize());
            MemorySegment own = data.asSlice(firstByte, end - firstByte);
            bytes = own.byteSize() > PairFilters.maxCopyOfStrings(operation)
                    ? own
                    : NativeWindow.nativeInput(own, operation);
        } else {
            firstByte = 0;
            bytes = inNativeMemory.values();
        }
    }

    private static Bitmap inNativeMemory(Bitmap bits, int rows, Operation operation) {
        long offset = bits.offset() % Byte.SIZE;
        MemorySegment used = bits.bytes().asSlice(bits.offset() / Byte.SIZE, Math.ceilDiv(offset + rows, Byte.SIZE));
        return new Bitmap(NativeWindow.nativeInput(used, operation), offset);
    }

    ColumnType type() {
        return column.type();
    }

    MemorySegment bytes() {
        return bytes;
    }

    /** Selects the given rows in {@code batch}, and sets the bit of each that is not null. */
    void select(int[] rows, int count, KeyBatch batch) {
        batch.select(rows, count);
        if (validity == null) {
            Arrays.fill(batch.present, -1);
        } else {
            batch.loadValidity(validity);
        }
    }

    /** Reads values that fit in a long, as their codes. */
    void readCodes(KeyBatch batch) {
        batch.load(inNativeMemory);
        encoder.accept(batch);
    }

    /** Reads where in {@link #bytes} each string starts, as the batch's values, and ends, as its packed ones. A null is empty. */
    void readBounds(KeyBatch batch) {
        long[] starts = batch.values;
        long[] ends = batch.packed;
        int count = batch.count;
        batch.loadBounds(inNativeMemory.values(), column.width());
        Bitmap.fillNulls(batch.present, starts, count, firstByte);
        Bitmap.fillNulls(batch.present, ends, count, firstByte);
        long size = bytes.byteSize();
        long faults = 0;
        for (int i = 0; i < count; i++) {
            starts[i] -= firstByte;
            ends[i] -= firstByte;
            faults |= starts[i] | ends[i] | (ends[i] - starts[i]) | (size - ends[i]);
        }
        if (faults < 0) {
            Arrays.stream(batch.rows, 0, count)
                    .filter(row -> !column.isNull(row))
                    .forEach(column::length); // names a row's own fault
            throw new IllegalArgumentException(
                    "a string lies outside its column's first and last offsets; offsets must rise");
        }
    }
}

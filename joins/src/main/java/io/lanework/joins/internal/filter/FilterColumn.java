package io.lanework.joins.internal.filter;

import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.keys.KeyCodes;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column of a comparison in native memory, read at the rows of a batch. All workers share it. */
final class FilterColumn {
    private final ColumnData column;
    private final KeyCodes codes;
    private final MemorySegment values;
    private final @Nullable Bitmap validity;

    /** The bytes that the rows of a binary column lie in, and the offset of the first. */
    private final MemorySegment bytes;

    private final long firstByte;

    FilterColumn(ColumnPair columns, JoinSide side, FloatEquality floats, Operation operation) {
        column = columns.on(side);
        codes = new KeyCodes(column.type(), floats, side);
        values = operation.nativeInput(column.values());
        Bitmap bits = column.validity();
        validity = bits == null ? null : inNativeMemory(bits, column.size(), operation);
        if (column.type() == ColumnType.BINARY) {
            // A slice of a heap column copies only its own bytes.
            MemorySegment data = column.data();
            firstByte = data.isNative() ? 0 : Math.clamp(column.start(0), 0, data.byteSize());
            long end = data.isNative()
                    ? data.byteSize()
                    : Math.clamp(column.start(column.size()), firstByte, data.byteSize());
            bytes = operation.nativeInput(data.asSlice(firstByte, end - firstByte));
        } else {
            firstByte = 0;
            bytes = values;
        }
    }

    private static Bitmap inNativeMemory(Bitmap bits, int rows, Operation operation) {
        long offset = bits.offset() % Byte.SIZE;
        MemorySegment used = bits.bytes().asSlice(bits.offset() / Byte.SIZE, Math.ceilDiv(offset + rows, Byte.SIZE));
        return new Bitmap(operation.nativeInput(used), offset);
    }

    ColumnType type() {
        return column.type();
    }

    MemorySegment bytes() {
        return bytes;
    }

    /** Sets the bit of each row that is not null. */
    void readPresence(int[] rows, int count, long[] present) {
        if (validity == null) {
            Arrays.fill(present, -1);
            return;
        }
        MemorySegment bitmap = Segments.asNative(validity.bytes());
        for (int first = 0; first < count; first += Long.SIZE) {
            long word = 0;
            for (int i = first; i < Math.min(count, first + Long.SIZE); i++) {
                long bit = validity.offset() + rows[i];
                word |= (bitmap.get(Segments.BYTE, bit >>> 3) >> (bit & 7) & 1L) << i;
            }
            present[first / Long.SIZE] = word;
        }
    }

    /** Reads values that fit in a long, as their codes. */
    void readCodes(int[] rows, int count, long[] out) {
        gather(rows, 0, count, out);
        codes.encode(out, count);
    }

    /** Reads where in {@link #bytes} each string starts and ends. A null is empty. */
    void readBounds(int[] rows, int count, long[] present, long[] starts, long[] ends) {
        gather(rows, 0, count, starts);
        gather(rows, 1, count, ends);
        for (int first = 0; first < count; first += Long.SIZE) {
            for (long nulls = ~present[first / Long.SIZE] & -1L >>> Math.max(0, first + Long.SIZE - count);
                    nulls != 0;
                    nulls &= nulls - 1) {
                int i = first + Long.numberOfTrailingZeros(nulls);
                starts[i] = ends[i] = firstByte;
            }
        }
        long size = bytes.byteSize();
        long faults = 0;
        for (int i = 0; i < count; i++) {
            starts[i] -= firstByte;
            ends[i] -= firstByte;
            faults |= starts[i] | ends[i] | ends[i] - starts[i] | size - ends[i];
        }
        if (faults < 0) {
            Arrays.stream(rows, 0, count)
                    .filter(row -> !column.isNull(row))
                    .forEach(column::length); // names a row's own fault
            throw new IllegalArgumentException(
                    "a string lies outside its column's first and last offsets; offsets must rise");
        }
    }

    private void gather(int[] rows, long shift, int count, long[] out) {
        MemorySegment pinned = Segments.asNative(values);
        if (column.width() == Integer.BYTES) {
            for (int i = 0; i < count; i++) {
                out[i] = pinned.get(Segments.INT, (rows[i] + shift) * Integer.BYTES);
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[i] = pinned.get(Segments.LONG, (rows[i] + shift) * Long.BYTES);
            }
        }
    }
}

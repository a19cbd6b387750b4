package io.lanework.sort.internal.table;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BitWriter;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.Concatenation;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A column of a known greatest size, which several workers fill with one round of pieces after another. */
final class FilledColumn {
    private final ColumnType type;
    private final int width;
    private final MemorySegment values;
    private final MemorySegment data;
    private final @Nullable MemorySegment validity;
    private int size;

    /** Makes room for up to {@code rows} of the rows of some flat columns, which are at least one. */
    FilledColumn(List<ColumnData> sources, int rows, LongFunction<MemorySegment> memory) {
        type = sources.getFirst().type();
        long bytes = sources.stream().mapToLong(ColumnData::stringBytes).sum();
        int widest = sources.stream().mapToInt(ColumnData::width).max().orElseThrow();
        width = bytes > Integer.MAX_VALUE ? Long.BYTES : widest;
        values = memory.apply(type == ColumnType.BINARY ? (rows + 1L) * width : ColumnData.bytesFor(type, rows));
        data = memory.apply(bytes);
        validity = sources.stream().anyMatch(source -> source.validity() != null)
                ? memory.apply(Math.ceilDiv(rows, Byte.SIZE))
                : null;
        if (type == ColumnType.BINARY) {
            Segments.set(values, width, 0, 0);
        }
    }

    /** Gives each piece its place, and adds the tasks that copy them, which may run at once. Pieces share bytes of a bitmap, so that is one task. */
    void append(List<ColumnData> pieces, List<Runnable> copies, Operation operation) {
        int first = size;
        MemorySegment bitmap = validity;
        if (bitmap != null) {
            copies.add(() -> writeBits(pieces, ColumnData::validity, bitmap, first));
        }
        if (type == ColumnType.BOOLEAN) {
            copies.add(() -> writeBits(pieces, ColumnData::bits, values, first));
        }
        for (ColumnData piece : pieces) {
            int at = size;
            size += piece.size();
            if (type == ColumnType.BINARY) {
                long start = Segments.get(values, width, at);
                Segments.set(values, width, size, start + piece.stringBytes());
                copies.add(() -> operation.workers.copy(
                        Concatenation.appendOffsets(piece, values, width, at, operation), data, start));
            } else if (type != ColumnType.BOOLEAN) {
                copies.add(() -> operation.workers.copy(piece.values(), values, (long) at * width));
            }
        }
    }

    private static void writeBits(
            List<ColumnData> pieces, Function<ColumnData, @Nullable Bitmap> part, MemorySegment out, int first) {
        BitWriter writer = new BitWriter(out, first);
        pieces.forEach(piece -> writer.append(part.apply(piece), piece.size()));
        writer.finish();
    }

    /** The rows so far. */
    ColumnData view() {
        ColumnData column = type == ColumnType.BINARY
                ? ColumnData.ofBinary(values.asSlice(0, (size + 1L) * width), width, data)
                : ColumnData.of(type, size, values);
        return validity == null ? column : column.withValidity(validity, 0);
    }
}

package io.lanework.kernels.internal.select;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Copies columns of one type end to end. The copy starts at bit 0 and at offset 0. */
public final class Concatenation {
    private final List<ColumnData> pieces;
    private final LongFunction<MemorySegment> memory;
    private final Operation operation;
    private final int rows;

    private Concatenation(List<ColumnData> pieces, LongFunction<MemorySegment> memory, Operation operation) {
        this.pieces = pieces;
        this.memory = memory;
        this.operation = operation;
        long sum = pieces.stream().mapToLong(ColumnData::size).sum();
        rows = (int) Arguments.inRange("the number of rows in all", sum, 0, Integer.MAX_VALUE);
    }

    /** Takes at least one piece. Offsets are long if those of a piece are, or if the bytes need that. */
    public static ColumnData of(List<ColumnData> pieces, LongFunction<MemorySegment> memory, Operation operation) {
        Concatenation all = new Concatenation(pieces, memory, operation);
        ColumnType type = pieces.getFirst().type();
        ColumnData values = switch (type) {
            case BINARY -> all.strings();
            case BOOLEAN -> ColumnData.ofBits(all.bits(ColumnData::bits), 0, all.rows, null);
            default -> ColumnData.of(type, all.bytes(ColumnData::values));
        };
        return pieces.stream().allMatch(piece -> piece.validity() == null)
                ? values
                : values.withValidity(all.bits(ColumnData::validity), 0);
    }

    /** As for columns, for each column of at least one batch. So many workers take a column each, and ask {@code memory} at once. */
    public static BatchData of(
            List<BatchData> pieces, LongFunction<MemorySegment> memory, int workers, Operation operation) {
        long rows = Arguments.inRange(
                "the number of rows in all",
                pieces.stream().mapToLong(BatchData::size).sum(),
                0,
                Integer.MAX_VALUE);
        ColumnData[] columns = new ColumnData[pieces.getFirst().columnCount()];
        operation.workers.parallel(
                workers,
                columns.length,
                () -> column -> columns[column] = of(
                        pieces.stream().map(piece -> piece.data().get(column)).toList(), memory, operation));
        return new BatchData((int) rows, List.of(columns));
    }

    private MemorySegment bytes(Function<ColumnData, MemorySegment> part) {
        MemorySegment out = memory.apply(
                pieces.stream().map(part).mapToLong(MemorySegment::byteSize).sum());
        long at = 0;
        for (ColumnData piece : pieces) {
            MemorySegment bytes = part.apply(piece);
            operation.workers.copy(bytes, out, at);
            at += bytes.byteSize();
        }
        return out;
    }

    /** A missing bitmap stands for ones. */
    private MemorySegment bits(Function<ColumnData, @Nullable Bitmap> part) {
        MemorySegment out = memory.apply(Math.ceilDiv(rows, Byte.SIZE));
        BitWriter writer = new BitWriter(out, 0);
        for (ColumnData piece : pieces) {
            Bitmap bits = part.apply(piece);
            operation.workers.forEachBatch(0, piece.size(), (first, size) -> {
                for (int i = 0; i < size; i += Long.SIZE) {
                    int count = Math.min(Long.SIZE, size - i);
                    writer.append(bits == null ? Bitmap.lowBits(count) : bits.word(first + i, count), count);
                }
            });
        }
        writer.finish();
        return out;
    }

    private ColumnData strings() {
        for (ColumnData piece : pieces) {
            operation.workers.forEachBatch(0, piece.size(), (first, count) -> {
                for (int row = (int) first; row < first + count; row++) {
                    piece.length(row);
                }
            });
        }
        MemorySegment data = bytes(piece -> piece.size() == 0
                ? MemorySegment.NULL
                : piece.data().asSlice(piece.start(0), piece.start(piece.size()) - piece.start(0)));
        boolean isLarge =
                data.byteSize() > Integer.MAX_VALUE || pieces.stream().anyMatch(piece -> piece.width() == Long.BYTES);
        int width = isLarge ? Long.BYTES : Integer.BYTES;
        MemorySegment offsets = memory.apply((rows + 1L) * width);
        Segments.set(offsets, width, 0, 0);
        long at = 0;
        for (ColumnData piece : pieces) {
            long shift = Segments.get(offsets, width, at) - piece.start(0);
            long next = at + 1;
            operation.workers.forEachBatch(0, piece.size(), (first, count) -> {
                for (int row = (int) first; row < first + count; row++) {
                    Segments.set(offsets, width, next + row, piece.start(row + 1) + shift);
                }
            });
            at += piece.size();
        }
        return ColumnData.ofBinary(offsets, width, data);
    }
}

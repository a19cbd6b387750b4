package io.lanework.kernels.internal.select;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.BitWriter;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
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
    private final int workers;

    private Concatenation(
            List<ColumnData> pieces, LongFunction<MemorySegment> memory, int workers, Operation operation) {
        this.workers = workers;
        this.pieces = pieces;
        this.memory = memory;
        this.operation = operation;
        rows = checked(pieces.stream().mapToLong(ColumnData::size).sum());
    }

    private static int checked(long rows) {
        return (int) Arguments.inRange("the number of rows in all", rows, 0, Integer.MAX_VALUE);
    }

    /**
     * Takes at least one piece. A dictionary that all share is kept, and otherwise the copy is flat. Offsets are long if those of a piece are, or if
     * the bytes need that.
     */
    public static ColumnData of(List<ColumnData> pieces, LongFunction<MemorySegment> memory, Operation operation) {
        return ofColumn(pieces, memory, 1, operation);
    }

    private static ColumnData ofColumn(
            List<ColumnData> pieces, LongFunction<MemorySegment> memory, int workers, Operation operation) {
        ColumnData first = pieces.getFirst();
        if (pieces.stream().allMatch(ColumnData::isFlat)) {
            return ofFlat(pieces, memory, workers, operation);
        }
        if (pieces.stream()
                .allMatch(piece -> piece.dictionaryOrNull() != null
                        && piece.entries().equals(first.entries())
                        && piece.codesWithNulls().type()
                                == first.codesWithNulls().type())) {
            return first.withCodes(
                    ofFlat(pieces.stream().map(ColumnData::codesWithNulls).toList(), memory, workers, operation));
        }
        try (Operation step = operation.nested()) {
            return ofFlat(pieces.stream().map(piece -> piece.flat(step)).toList(), memory, workers, operation);
        }
    }

    private static ColumnData ofFlat(
            List<ColumnData> pieces, LongFunction<MemorySegment> memory, int workers, Operation operation) {
        Concatenation all = new Concatenation(pieces, memory, workers, operation);
        ColumnType type = pieces.getFirst().type();
        ColumnData values = switch (type) {
            case BINARY -> all.strings();
            case BOOLEAN -> ColumnData.ofBits(all.bits(ColumnData::bits), 0, all.rows, null);
            default ->
                ColumnData.of(
                        type,
                        all.endToEnd(pieces.stream().map(ColumnData::values).toList()));
        };
        return pieces.stream().allMatch(piece -> piece.validity() == null)
                ? values
                : values.withValidity(all.bits(ColumnData::validity), 0);
    }

    /** As for columns, for each column of at least one batch. So many workers share the pieces; or if
     * those are few, they take a column each and ask {@code memory} at once. */
    public static BatchData of(
            List<BatchData> pieces, LongFunction<MemorySegment> memory, int workers, Operation operation) {
        int rows = checked(pieces.stream().mapToLong(BatchData::size).sum());
        ColumnData[] columns = new ColumnData[pieces.getFirst().columnCount()];
        boolean sharesPieces = pieces.size() >= 2 * workers;
        operation.workers.parallel(
                sharesPieces ? 1 : workers,
                columns.length,
                () -> column -> columns[column] = ofColumn(
                        pieces.stream().map(piece -> piece.data().get(column)).toList(),
                        memory,
                        sharesPieces ? workers : 1,
                        operation));
        return new BatchData(rows, List.of(columns));
    }

    private MemorySegment endToEnd(List<MemorySegment> parts) {
        MemorySegment out =
                memory.apply(parts.stream().mapToLong(MemorySegment::byteSize).sum());
        long[] starts = new long[parts.size()];
        for (int i = 1; i < starts.length; i++) {
            starts[i] = starts[i - 1] + parts.get(i - 1).byteSize();
        }
        operation.workers.parallel(
                workers, starts.length, () -> i -> operation.workers.copy(parts.get(i), out, starts[i]));
        return out;
    }

    private MemorySegment bits(Function<ColumnData, @Nullable Bitmap> part) {
        MemorySegment out = memory.apply(Math.ceilDiv(rows, Byte.SIZE));
        BitWriter writer = new BitWriter(out, 0);
        for (ColumnData piece : pieces) {
            operation.checkCancelled();
            writer.append(part.apply(piece), piece.size());
        }
        writer.finish();
        return out;
    }

    private ColumnData strings() {
        boolean isLarge = pieces.stream().mapToLong(ColumnData::stringBytes).sum() > Integer.MAX_VALUE
                || pieces.stream().anyMatch(piece -> piece.width() == Long.BYTES);
        int width = isLarge ? Long.BYTES : Integer.BYTES;
        MemorySegment offsets = memory.apply((rows + 1L) * width);
        int[] firstRows = new int[pieces.size() + 1];
        long start = 0;
        for (int i = 0; i < pieces.size(); i++) {
            Segments.set(offsets, width, firstRows[i], start); // which the piece before writes too
            firstRows[i + 1] = firstRows[i] + pieces.get(i).size();
            start += pieces.get(i).stringBytes();
        }
        MemorySegment[] bytes = new MemorySegment[pieces.size()];
        operation.workers.parallel(
                workers,
                bytes.length,
                () -> i -> bytes[i] = appendOffsets(pieces.get(i), offsets, width, firstRows[i], operation));
        return ColumnData.ofBinary(offsets, width, endToEnd(List.of(bytes)));
    }

    /** Checks the offsets of a piece and writes them after those of {@code at} rows. Returns the bytes that go with them. */
    public static MemorySegment appendOffsets(
            ColumnData piece, MemorySegment offsets, int width, int at, Operation operation) {
        long first = piece.start(0);
        long shift = Segments.get(offsets, width, at) - first;
        KeyBatch batch = new KeyBatch(piece.size());
        operation.workers.forEachBatch(0, piece.size(), (row, count) -> {
            batch.selectFrom((int) row, count);
            batch.loadBounds(piece.withoutNulls());
            for (int i = 0; i < count; i++) {
                batch.packed[i] += shift;
            }
            batch.store(batch.packed, offsets, width, at + 1 + row);
        });
        return piece.size() == 0 ? MemorySegment.NULL : piece.data().asSlice(first, piece.stringBytes());
    }
}

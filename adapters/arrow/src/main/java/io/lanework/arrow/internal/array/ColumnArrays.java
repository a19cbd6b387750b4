package io.lanework.arrow.internal.array;

import static io.lanework.kernels.internal.jit.Segments.BYTE;
import static io.lanework.kernels.internal.jit.Segments.INT;
import static io.lanework.kernels.internal.jit.Segments.LONG;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NarrowValues;
import io.lanework.kernels.internal.column.Views;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.select.Concatenation;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.vector.types.pojo.Field;

/** Gives the core's columns the layout of an Arrow field. Any new buffer comes from {@code output}. */
public record ColumnArrays(SegmentAllocator output, Operation operation) {
    /** Copies or decodes an opened column. */
    public ArrayData copy(ColumnData column, Field field) {
        return wrap(
                column.isFlat()
                        ? Concatenation.of(List.of(column), output::allocate, operation)
                        : Take.all(column.size(), operation).flat(column, output::allocate),
                field);
    }

    /** Keeps each buffer that suits the field. The column is flat and native, and its bits and strings start at 0. */
    public ArrayData wrap(ColumnData column, Field field) {
        int rows = column.size();
        MemorySegment validity = rows == 0 ? null : column.validityBitmap().orElse(null);
        int width = PhysicalLayout.width(field.getType());
        return switch (PhysicalLayout.of(field.getType())) {
            case BINARY ->
                ArrayData.of(
                        field,
                        rows,
                        validity,
                        offsets(column, width),
                        column.data().asSlice(0, column.stringBytes()));
            case VIEW -> {
                MemorySegment views = output.allocate((long) rows * Views.BYTES);
                yield ArrayData.of(field, rows, validity, views).withViewData(writeViews(column, views));
            }
            case RUNS -> runsOfOneRow(column, field);
            default ->
                ArrayData.of(
                        field,
                        rows,
                        validity,
                        column.type() == ColumnType.BINARY ? padded(column, width) : column.values());
        };
    }

    private MemorySegment offsets(ColumnData strings, int width) {
        if (strings.width() == width) {
            return strings.values();
        }
        if (width == Integer.BYTES) {
            BatchOverflow.check(strings.stringBytes(), "bytes of strings");
        }
        ColumnData given = ColumnData.of(width == Integer.BYTES ? ColumnType.LONG : ColumnType.INT, strings.values());
        return NarrowValues.convert(
                        given,
                        width == Integer.BYTES ? ColumnType.INT : ColumnType.LONG,
                        output.allocate((long) given.size() * width),
                        operation)
                .values();
    }

    /** Strings of one length need that room for a null too. */
    private MemorySegment padded(ColumnData strings, int width) {
        MemorySegment values = output.allocate((long) strings.size() * width).fill((byte) 0);
        operation.workers.forEachBatch(0, strings.size(), (first, count) -> {
            for (int row = (int) first; row < first + count; row++) {
                MemorySegment.copy(strings.data(), strings.start(row), values, (long) row * width, strings.length(row));
            }
        });
        return values;
    }

    private ArrayData runsOfOneRow(ColumnData column, Field field) {
        Field endsField = Fields.runEnds(field.getChildren().getFirst(), column.size());
        MemorySegment buffer = output.allocate((long) column.size() * PhysicalLayout.width(endsField.getType()));
        ArrayData ends = ArrayData.of(endsField, column.size(), null, buffer);
        for (int run = 0; run < column.size(); run++) {
            ends.setInteger(buffer, run, run + 1L);
        }
        return ArrayData.of(field, column.size(), null)
                .withChildren(List.of(ends, wrap(column, field.getChildren().getLast())));
    }

    /** Points views at the strings where they lie, and returns the pieces of their data that some view needs. Each is below 2 GiB. */
    private List<MemorySegment> writeViews(ColumnData strings, MemorySegment views) {
        List<MemorySegment> pieces = new ArrayList<>();
        for (int row = 0, count; row < strings.size(); row += count) {
            count = strings.rowsWithin(Integer.MAX_VALUE, row, strings.size() - row);
            ColumnData piece = strings.slice(row, count).withoutNulls();
            MemorySegment bytes = strings.data().asSlice(piece.start(0), piece.stringBytes());
            MemorySegment own = views.asSlice((long) row * Views.BYTES);
            AtomicBoolean isNeeded = new AtomicBoolean();
            operation.workers.forEachChunk(count, operation.workers.countFor(count), (_, from, to) -> {
                KeyBatch bounds = new KeyBatch(piece.size());
                operation.workers.forEachBatch(from, to, (first, size) -> {
                    bounds.selectFrom((int) first, size);
                    bounds.loadBounds(piece);
                    if (writeViews(bounds, piece.start(0), bytes, pieces.size(), own.asSlice(first * Views.BYTES))) {
                        isNeeded.set(true);
                    }
                });
            });
            if (isNeeded.get()) {
                pieces.add(bytes);
            }
        }
        return pieces;
    }

    /** Writes the {@link Views} of a batch without a branch on a string's length, and returns whether one points into the buffer. */
    private static boolean writeViews(
            KeyBatch bounds, long base, MemorySegment bytes, int buffer, MemorySegment views) {
        bytes = Segments.asNative(bytes);
        views = Segments.asNative(views);
        long anyLong = 0;
        for (int i = 0; i < bounds.count; i++) {
            long start = bounds.values[i] - base;
            long length = bounds.packed[i] - bounds.values[i];
            boolean hasRoom = start + Views.INLINE <= bytes.byteSize();
            long prefix = hasRoom ? bytes.get(INT, start) : readToEnd(bytes, start);
            long rest = hasRoom ? bytes.get(LONG, start + Integer.BYTES) : readToEnd(bytes, start + Integer.BYTES);
            long isLong = Bits.maskIfNegative(Views.INLINE - length);
            long restBits = Math.min(length, Views.INLINE) * Byte.SIZE - Integer.SIZE;
            prefix &= (1L << (Math.min(length, Integer.BYTES) * Byte.SIZE)) - 1;
            rest &= (-1L >>> -restBits) & Bits.maskIfNegative(-restBits);
            views.setAtIndex(LONG, 2L * i, length | (prefix << Integer.SIZE));
            views.setAtIndex(LONG, 2L * i + 1, (rest & ~isLong) | ((buffer | (start << Integer.SIZE)) & isLong));
            anyLong |= isLong;
        }
        return anyLong != 0;
    }

    /** Up to 8 bytes, with zeros for those past the end. */
    private static long readToEnd(MemorySegment bytes, long start) {
        long word = 0;
        for (long at = Math.min(bytes.byteSize(), start + Long.BYTES) - 1; at >= start; at--) {
            word = (word << Byte.SIZE) | Byte.toUnsignedLong(bytes.get(BYTE, at));
        }
        return word;
    }
}

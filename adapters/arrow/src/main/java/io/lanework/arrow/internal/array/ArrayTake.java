package io.lanework.arrow.internal.array;

import static io.lanework.kernels.internal.jit.Segments.BYTE;
import static io.lanework.kernels.internal.jit.Segments.INT;
import static io.lanework.kernels.internal.jit.Segments.LONG;
import static io.lanework.kernels.internal.jit.Segments.asNative;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Gathers rows of an array into a new one, buffer by buffer. A nested layout works out which rows of its children those are, and
 * takes them in turn. The result is compact: its offsets start at 0, and its children hold nothing that no row uses.
 */
public final class ArrayTake {
    private final ArrayData source;
    private final Selection rows;
    private final int count;
    private final Field field;
    private final SegmentAllocator output;
    private final Operation operation;

    private ArrayTake(ArrayData source, Selection rows, Field field, SegmentAllocator output, Operation operation) {
        this.source = source;
        this.rows = rows;
        this.field = field;
        this.output = output;
        this.operation = operation;
        count = rows.count();
    }

    /**
     * Gathers rows into memory from {@code output}, and decodes any dictionary.
     *
     * @param rows each below the rows of {@code source}
     * @param field that of the result, whose run ends may come out {@linkplain Fields#runEnds wider}
     */
    public static ArrayData take(
            ArrayData source, Selection rows, Field field, SegmentAllocator output, Operation operation) {
        try (Operation step = operation.nested()) {
            ArrayData dictionary = source.dictionary();
            return dictionary == null
                    ? new ArrayTake(source, rows, field, output, step).run()
                    : take(dictionary, rows.map(row -> source.entry(row, dictionary), step), field, output, step);
        }
    }

    private ArrayData run() {
        return switch (source.layout()) {
            case NULL -> result(null);
            case BITS, FIXED, BINARY, VIEW -> source.isColumn() ? column() : result(validity(), fixed());
            case LIST, LIST_VIEW -> lists();
            case FIXED_LIST -> fixedLists();
            case STRUCT -> withSameRowsOfChildren(result(validity()));
            case SPARSE_UNION -> withSameRowsOfChildren(result(null, typeIds()));
            case DENSE_UNION -> denseUnion();
            case RUNS -> runs();
        };
    }

    private ArrayData result(@Nullable MemorySegment validity, MemorySegment... buffers) {
        return ArrayData.of(field, count, validity, buffers);
    }

    private ArrayData withChildren(ArrayData parent, IntFunction<Selection> rowsOfChild) {
        return parent.withChildren(IntStream.range(0, source.children().size())
                .mapToObj(child -> takeChild(child, rowsOfChild.apply(child)))
                .toList());
    }

    private ArrayData takeChild(int child, Selection childRows) {
        return take(source.child(child), childRows, field.getChildren().get(child), output, operation);
    }

    private ArrayData withSameRowsOfChildren(ArrayData parent) {
        source.children().forEach(child -> checkChildHas(child, source.rows()));
        return withChildren(parent, _ -> rows);
    }

    private static void checkChildHas(ArrayData child, long needed) {
        if (child.rows() < Math.min(needed, Integer.MAX_VALUE)) {
            throw new IllegalArgumentException(
                    "its child '" + child.field().getName() + "' has " + child.rows() + " values, but needs " + needed);
        }
    }

    /** A row is null if its id is -1, or if it is in the source. */
    private MemorySegment validity() {
        MemorySegment bitmap = source.validityFor(count);
        MemorySegment words = output.allocate(ArrayData.bitmapBytes(count));
        inParallel((first, size) -> {
            for (long from = first; from < first + size; from += Long.SIZE) {
                int length = (int) Math.min(Long.SIZE, first + size - from);
                long word = 0;
                for (int i = 0; i < length; i++) {
                    int row = rows.get(from + i);
                    long bit = row < 0 ? 0 : bitmap == null ? 1 : ArrayData.bit(bitmap, row);
                    word |= bit << i;
                }
                asNative(words).setAtIndex(LONG, from / Long.SIZE, word);
            }
        });
        return words;
    }

    private void inParallel(Workers.BatchTask step) {
        operation.workers.shareBatches(count, operation.workers.countFor(count), step);
    }

    /** For the loops that carry a position from row to row, and so run on one thread. */
    private void noticeCancelling(int index) {
        if (index % Segments.BATCH == 0) {
            operation.checkCancelled();
        }
    }

    private ArrayData column() {
        ColumnData values = source.asColumn(count);
        ColumnData taken = new Take(rows.ids(), values.size(), operation).flat(values, output::allocate);
        return new ColumnArrays(output, operation).wrap(taken, field);
    }

    private MemorySegment fixed() {
        int width = source.width();
        MemorySegment from = source.buffer(0);
        MemorySegment values = output.allocate((long) count * width);
        inParallel((first, size) -> {
            for (long i = first; i < first + size; i++) {
                int row = rows.get(i);
                if (row < 0) {
                    values.asSlice(i * width, width).fill((byte) 0);
                } else {
                    Segments.copy(from, row, values, i, 1, width);
                }
            }
        });
        return values;
    }

    /** The elements come out in order, so a list view has the offsets that a list would, and their differences as its lengths. */
    private ArrayData lists() {
        boolean isView = source.layout() == PhysicalLayout.LIST_VIEW;
        MemorySegment validity = validity();
        MemorySegment offsets = output.allocate((count + 1L) * source.width());
        MemorySegment lengths = isView ? output.allocate((long) count * source.width()) : MemorySegment.NULL;
        Selection starts = Selection.allocate(count, operation);
        long total = 0;
        source.setInteger(offsets, 0, 0);
        for (int i = 0; i < count; i++) {
            noticeCancelling(i);
            long start = 0;
            long length = 0;
            if (ArrayData.bit(validity, i) != 0) {
                int row = rows.get(i);
                start = source.integer(source.buffer(0), row);
                length = isView
                        ? source.integer(source.buffer(1), row)
                        : source.integer(source.buffer(0), row + 1L) - start;
                checkElements(row, start, length);
            }
            total += length;
            starts.set(i, (int) start);
            source.setInteger(offsets, i + 1L, total);
            if (isView) {
                source.setInteger(lengths, i, length);
            }
        }
        Selection elements = Selection.allocate(total, operation);
        inParallel((first, size) -> {
            for (long i = first; i < first + size; i++) {
                int element = starts.get(i);
                for (long at = source.integer(offsets, i), end = source.integer(offsets, i + 1); at < end; at++) {
                    elements.set(at, element++);
                }
            }
        });
        return withChildren(isView ? result(validity, offsets, lengths) : result(validity, offsets), _ -> elements);
    }

    private void checkElements(int row, long start, long length) {
        int elements = source.child(0).rows();
        if (length != 0 && (start < 0 || length < 0 || length > elements - start)) {
            throw new IllegalArgumentException("the list in row " + row + " has " + length + " elements from " + start
                    + " on, but its child has " + elements);
        }
    }

    private ArrayData fixedLists() {
        int length = source.width();
        checkChildHas(source.child(0), (long) source.rows() * length);
        Selection elements = Selection.allocate((long) count * length, operation);
        inParallel((first, size) -> {
            for (long i = first; i < first + size; i++) {
                int row = rows.get(i);
                for (int element = 0; element < length; element++) {
                    elements.set(i * length + element, row < 0 ? -1 : row * length + element);
                }
            }
        });
        return withChildren(result(validity()), _ -> elements);
    }

    /** A -1 becomes a null of the first child. */
    private MemorySegment typeIds() {
        byte ofNull = (byte) IntStream.of(Fields.typeIds(field)).findFirst().orElse(-1);
        MemorySegment from = source.buffer(0);
        MemorySegment ids = output.allocate(count);
        inParallel((first, size) -> {
            for (long i = first; i < first + size; i++) {
                int row = rows.get(i);
                asNative(ids).set(BYTE, i, row < 0 ? ofNull : asNative(from).get(BYTE, row));
            }
        });
        return ids;
    }

    private ArrayData denseUnion() {
        int[] childOf = Fields.childrenByTypeId(field);
        MemorySegment typeIds = typeIds();
        MemorySegment offsets = output.allocate((long) count * Integer.BYTES);
        int[] counts = new int[source.children().size()];
        for (int i = 0; i < count; i++) {
            noticeCancelling(i);
            int child = childOf[Byte.toUnsignedInt(asNative(typeIds).get(BYTE, i))];
            asNative(offsets).setAtIndex(INT, i, child < 0 ? 0 : counts[child]++);
        }
        List<Selection> childRows = IntStream.of(counts)
                .mapToObj(size -> Selection.allocate(size, operation))
                .toList();
        inParallel((first, size) -> {
            for (long i = first; i < first + size; i++) {
                int child = childOf[Byte.toUnsignedInt(asNative(typeIds).get(BYTE, i))];
                if (child >= 0) {
                    childRows.get(child).set(asNative(offsets).getAtIndex(INT, i), rowOfChild(rows.get(i)));
                }
            }
        });
        return withChildren(result(null, typeIds, offsets), childRows::get);
    }

    private int rowOfChild(int row) {
        if (row < 0) {
            return -1;
        }
        int offset = asNative(source.buffer(1)).getAtIndex(INT, row);
        if (offset < 0) {
            throw new IllegalArgumentException("the union in row " + row + " has the offset " + offset);
        }
        return offset;
    }

    /** Neighbours that come from the same run stay one run. */
    private ArrayData runs() {
        Selection runs = Selection.allocate(count, operation);
        Selection ends = Selection.allocate(count, operation);
        int found = 0;
        int previous = -1;
        for (int i = 0; i < count; i++) {
            noticeCancelling(i);
            int run = rows.get(i) < 0 ? -1 : source.runOf(rows.get(i), previous);
            if (i == 0 || run != previous) {
                runs.set(found++, run);
            }
            ends.set(found - 1L, i + 1);
            previous = run;
        }
        Field endsField = Fields.runEnds(field.getChildren().getFirst(), count);
        MemorySegment buffer = output.allocate((long) found * PhysicalLayout.width(endsField.getType()));
        ArrayData runEnds = ArrayData.of(endsField, found, null, buffer);
        for (int run = 0; run < found; run++) {
            runEnds.setInteger(buffer, run, ends.get(run));
        }
        return result(null).withChildren(List.of(runEnds, takeChild(1, runs.first(found))));
    }
}

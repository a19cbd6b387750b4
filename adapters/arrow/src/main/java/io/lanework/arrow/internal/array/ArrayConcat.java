package io.lanework.arrow.internal.array;

import static io.lanework.kernels.internal.jit.Segments.BYTE;
import static io.lanework.kernels.internal.jit.Segments.INT;

import io.lanework.kernels.internal.column.BitWriter;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.Views;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Puts arrays of one type end to end. They must be compact, as {@link ArrayTake} leaves them. */
public final class ArrayConcat {
    private final List<ArrayData> pieces;
    private final ArrayData first;
    private final int rows;
    private final SegmentAllocator output;
    private final Operation operation;

    private ArrayConcat(List<ArrayData> pieces, SegmentAllocator output, Operation operation) {
        this.pieces = pieces;
        this.output = output;
        this.operation = operation;
        first = pieces.getFirst();
        rows = BatchOverflow.check(sum(ArrayData::rows), "rows or list elements");
    }

    public static ArrayData concat(List<ArrayData> pieces, SegmentAllocator output, Operation operation) {
        return new ArrayConcat(pieces, output, operation).run();
    }

    private ArrayData run() {
        return switch (first.layout()) {
            case NULL, FIXED_LIST, STRUCT -> withChildren(result());
            case BITS -> result(bits(piece -> piece.buffer(0)));
            case FIXED -> result(elements(0, first.width()));
            case BINARY -> result(offsets(this::bytesOfBinary), bytes(1, this::bytesOfBinary));
            case VIEW -> views();
            case LIST -> withChildren(result(offsets(piece -> piece.child(0).rows())));
            case LIST_VIEW ->
                withChildren(result(offsets(piece -> piece.child(0).rows()), elements(1, first.width())));
            case SPARSE_UNION -> withChildren(result(elements(0, Byte.BYTES)));
            case DENSE_UNION -> withChildren(result(elements(0, Byte.BYTES), unionOffsets()));
            case RUNS -> result().withChildren(List.of(runEnds(), child(1)));
        };
    }

    private ArrayData result(MemorySegment... buffers) {
        Field field = pieces.stream()
                .map(ArrayData::field)
                .filter(Field::isNullable)
                .findFirst()
                .orElse(first.field());
        return ArrayData.of(field, rows, first.layout().hasValidity() ? bits(ArrayData::validity) : null, buffers);
    }

    private ArrayData withChildren(ArrayData parent) {
        return parent.withChildren(IntStream.range(0, first.children().size())
                .mapToObj(this::child)
                .toList());
    }

    private ArrayData child(int index) {
        return concat(pieces.stream().map(piece -> piece.child(index)).toList(), output, operation);
    }

    private long sum(ToLongFunction<ArrayData> amount) {
        return pieces.stream().mapToLong(amount).sum();
    }

    /** A missing bitmap counts as all ones. */
    private MemorySegment bits(Function<ArrayData, @Nullable MemorySegment> bitmapOf) {
        MemorySegment words = output.allocate(ArrayData.bitmapBytes(rows));
        BitWriter writer = new BitWriter(words, 0);
        for (ArrayData piece : pieces) {
            operation.checkCancelled();
            MemorySegment bitmap = bitmapOf.apply(piece);
            writer.append(bitmap == null ? null : new Bitmap(bitmap, 0), piece.rows());
        }
        writer.finish();
        return words;
    }

    private MemorySegment elements(int buffer, int width) {
        return bytes(buffer, piece -> (long) piece.rows() * width);
    }

    private MemorySegment bytes(int buffer, ToLongFunction<ArrayData> sizeOf) {
        MemorySegment all = output.allocate(sum(sizeOf));
        long at = 0;
        for (ArrayData piece : pieces) {
            operation.checkCancelled();
            long size = sizeOf.applyAsLong(piece);
            MemorySegment.copy(piece.buffer(buffer), 0, all, at, size);
            at += size;
        }
        return all;
    }

    private long bytesOfBinary(ArrayData piece) {
        return piece.integer(piece.buffer(0), piece.rows());
    }

    /** Moves the offsets of each piece up by the extents of those before it. */
    private MemorySegment offsets(ToLongFunction<ArrayData> extentOf) {
        if (first.width() == Integer.BYTES) {
            BatchOverflow.check(
                    sum(extentOf), first.layout() == PhysicalLayout.BINARY ? "bytes of strings" : "list elements");
        }
        MemorySegment offsets = output.allocate((rows + 1L) * first.width());
        long at = 0;
        long base = 0;
        for (ArrayData piece : pieces) {
            operation.checkCancelled();
            for (int row = 0; row < piece.rows(); row++) {
                first.setInteger(offsets, at++, base + piece.integer(piece.buffer(0), row));
            }
            base += extentOf.applyAsLong(piece);
        }
        first.setInteger(offsets, rows, base);
        return offsets;
    }

    private ArrayData views() {
        MemorySegment views = elements(0, Views.BYTES);
        List<MemorySegment> data = new ArrayList<>();
        long at = 0;
        for (ArrayData piece : pieces) {
            operation.checkCancelled();
            for (long end = at + (long) piece.rows() * Views.BYTES; at < end; at += Views.BYTES) {
                if (views.get(INT, at) > Views.INLINE) {
                    views.set(INT, at + Long.BYTES, data.size() + views.get(INT, at + Long.BYTES)); // its buffer
                }
            }
            piece.viewData()
                    .forEach(bytes -> data.add(output.allocate(bytes.byteSize()).copyFrom(bytes)));
        }
        return result(views).withViewData(data);
    }

    private MemorySegment unionOffsets() {
        int[] childOf = Fields.childrenByTypeId(first.field());
        int[] counts = new int[first.children().size()];
        MemorySegment offsets = output.allocate((long) rows * Integer.BYTES);
        long at = 0;
        for (ArrayData piece : pieces) {
            operation.checkCancelled();
            for (int row = 0; row < piece.rows(); row++) {
                int child = childOf[Byte.toUnsignedInt(piece.buffer(0).get(BYTE, row))];
                offsets.setAtIndex(INT, at++, child < 0 ? 0 : counts[child]++);
            }
        }
        return offsets;
    }

    private ArrayData runEnds() {
        Field field = Fields.runEnds(first.child(0).field(), rows);
        int runs = (int) sum(piece -> piece.child(0).rows());
        MemorySegment buffer = output.allocate((long) runs * PhysicalLayout.width(field.getType()));
        ArrayData ends = ArrayData.of(field, runs, null, buffer);
        long at = 0;
        long base = 0;
        for (ArrayData piece : pieces) {
            operation.checkCancelled();
            for (int run = 0; run < piece.child(0).rows(); run++) {
                ends.setInteger(buffer, at++, base + piece.child(0).integerAt(run));
            }
            base += piece.rows();
        }
        return ends;
    }
}

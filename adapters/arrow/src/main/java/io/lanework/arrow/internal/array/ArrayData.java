package io.lanework.arrow.internal.array;

import static io.lanework.kernels.internal.jit.Segments.BYTE;
import static io.lanework.kernels.internal.jit.Segments.INT;
import static io.lanework.kernels.internal.jit.Segments.LONG;
import static io.lanework.kernels.internal.jit.Segments.SHORT;
import static io.lanework.kernels.internal.jit.Segments.asNative;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Views;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * An Arrow array as plain memory: its buffers as native segments, and its children likewise.
 *
 * @param validity null if no row is null, or if the layout has no bitmap
 * @param buffers those that {@link PhysicalLayout} lists, which may be longer than the rows need
 * @param viewData the buffers that views point into
 * @param dictionary the values that this array's integers stand for, if it is to be decoded
 */
public record ArrayData(
        Field field,
        PhysicalLayout layout,
        int width,
        int rows,
        @Nullable MemorySegment validity,
        List<MemorySegment> buffers,
        List<MemorySegment> viewData,
        List<ArrayData> children,
        @Nullable ArrayData dictionary) {

    /** An array without children. */
    public static ArrayData of(Field field, int rows, @Nullable MemorySegment validity, MemorySegment... buffers) {
        ArrowType type = field.getType();
        return new ArrayData(
                field,
                PhysicalLayout.of(type),
                PhysicalLayout.width(type),
                rows,
                validity,
                List.of(buffers),
                List.of(),
                List.of(),
                null);
    }

    /** The bytes of a bitmap that has room for whole words. */
    static long bitmapBytes(long rows) {
        return Math.ceilDiv(rows, Long.SIZE) * Long.BYTES;
    }

    public ArrayData withField(Field other) {
        return new ArrayData(other, layout, width, rows, validity, buffers, viewData, children, dictionary);
    }

    /** The field takes on those of the children. */
    public ArrayData withChildren(List<ArrayData> arrays) {
        if (arrays.isEmpty()) {
            return this;
        }
        Field parent =
                Fields.withChildren(field, arrays.stream().map(ArrayData::field).toList());
        return new ArrayData(parent, layout, width, rows, validity, buffers, viewData, arrays, dictionary);
    }

    public ArrayData withViewData(List<MemorySegment> data) {
        return new ArrayData(field, layout, width, rows, validity, buffers, data, children, dictionary);
    }

    public ArrayData withDictionary(@Nullable ArrayData values) {
        return new ArrayData(field, layout, width, rows, validity, buffers, viewData, children, values);
    }

    public MemorySegment buffer(int index) {
        return buffers.get(index);
    }

    public ArrayData child(int index) {
        return children.get(index);
    }

    /** This array, or the one that holds the values of its runs. */
    public ArrayData withoutRuns() {
        return layout == PhysicalLayout.RUNS ? child(1).withoutRuns() : this;
    }

    private boolean isValid(int row) {
        return validity == null || bit(validity, row) != 0;
    }

    /** False for the child of a dense union in Arrow Java, which only its buffers bound. */
    private boolean isCounted() {
        return rows < Integer.MAX_VALUE;
    }

    /** Counts the clear bits of the bitmap. */
    public int nullCount() {
        return validity == null ? 0 : rows - (int) new Bitmap(validity, 0).count(0, rows);
    }

    static int bit(MemorySegment bitmap, int row) {
        return (asNative(bitmap).get(BYTE, row >>> 3) >> (row & 7)) & 1;
    }

    /** Reads a signed integer, offset or length of this array's width. */
    long integer(MemorySegment buffer, long index) {
        return switch (width) {
            case 1 -> asNative(buffer).get(BYTE, index);
            case 2 -> asNative(buffer).getAtIndex(SHORT, index);
            case 4 -> asNative(buffer).getAtIndex(INT, index);
            default -> asNative(buffer).getAtIndex(LONG, index);
        };
    }

    void setInteger(MemorySegment buffer, long index, long value) {
        switch (width) {
            case 1 -> asNative(buffer).set(BYTE, index, (byte) value);
            case 2 -> asNative(buffer).setAtIndex(SHORT, index, (short) value);
            case 4 -> asNative(buffer).setAtIndex(INT, index, (int) value);
            default -> asNative(buffer).setAtIndex(LONG, index, value);
        }
    }

    /** The value in a row of an integer array. An unsigned one of 64 bits comes as its bits. */
    long integerAt(int row) {
        long value = integer(buffer(0), row);
        return Fields.isUnsigned(field.getType()) ? value & (-1L >>> (Long.SIZE - Byte.SIZE * width)) : value;
    }

    /** The row of {@code values}, the dictionary, that a row of this array stands for; -1 for a null. */
    int entry(int row, ArrayData values) {
        if (!isValid(row)) {
            return -1;
        }
        long entry = integerAt(row);
        if (entry < 0 || entry >= values.rows) {
            throw new IllegalArgumentException(
                    "it has index " + entry + " in row " + row + ", but its dictionary has " + values.rows + " values");
        }
        return (int) entry;
    }

    /** The run that holds a row of a run-end encoded array. Run {@code guess} is tried first, and then the next one. */
    public int runOf(int row, int guess) {
        ArrayData ends = child(0);
        MemorySegment end = ends.buffer(0);
        int runs = Math.min(ends.rows, child(1).rows);
        int low = 0;
        int high = runs;
        if (guess >= 0 && (guess == 0 || ends.integer(end, guess - 1) <= row)) {
            low = guess;
            if (guess + 1 < runs && row < ends.integer(end, guess + 1)) {
                high = guess + 1;
            }
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (ends.integer(end, middle) <= row) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if (low == runs) {
            throw new IllegalArgumentException("its " + runs + " runs end before row " + row);
        }
        return low;
    }

    /** Whether {@link #asColumn} can view this array. */
    public boolean isColumn() {
        return switch (layout) {
            case BITS, BINARY, VIEW -> true;
            case FIXED -> Integer.bitCount(width) == 1 && width <= ColumnType.INT128.byteSize();
            default -> false;
        };
    }

    /**
     * The bitmap, or null if it is known to have no null. The nulls are counted only if that reads fewer words than there are rows to
     * read, so that many small reads stay linear.
     */
    public @Nullable MemorySegment validityFor(long rowsToRead) {
        return isCounted() && rows <= Long.SIZE * rowsToRead && nullCount() == 0 ? null : validity;
    }

    /** As {@link #asColumn()}, with the nulls that {@link #validityFor} gives. */
    public ColumnData asColumn(long rowsToRead) {
        ColumnData values = (ColumnData) asColumn();
        MemorySegment bitmap = validityFor(rowsToRead);
        return bitmap == null
                ? values
                : values.slice(0, (int) Math.min(values.size(), bitmap.byteSize() * Byte.SIZE))
                        .withValidity(bitmap, 0);
    }

    /** Views the rows that the buffers hold, without their nulls. Values of a type that the core lacks come as integers of their width. */
    public Column asColumn() {
        if (layout == PhysicalLayout.BITS) {
            return Column.ofBooleans(buffer(0), 0, (int) Math.min(buffer(0).byteSize() * Byte.SIZE, rows));
        }
        int bytes = layout == PhysicalLayout.VIEW ? Views.BYTES : width;
        long elements = Math.min(buffer(0).byteSize() / bytes, layout == PhysicalLayout.BINARY ? rows + 1L : rows);
        MemorySegment values = buffer(0).asSlice(0, elements * bytes);
        boolean isFloat = field.getType() instanceof ArrowType.FloatingPoint;
        return switch (layout) {
            case BINARY -> ColumnData.ofBinary(values, width, buffer(1));
            case VIEW -> Column.ofBinaryViews(values, viewData);
            default ->
                switch (width) {
                    case 1 -> Column.ofBytes(values);
                    case 2 -> Column.ofShorts(values);
                    case 4 -> isFloat ? Column.ofFloats(values) : Column.ofInts(values);
                    case 8 -> isFloat ? Column.ofDoubles(values) : Column.ofLongs(values);
                    default -> Column.ofInt128s(values);
                };
        };
    }
}

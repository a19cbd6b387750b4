package io.lanework.arrow;

import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.ColumnData;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.extension.UuidType;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Makes the columns that {@link ArrowColumns} describes. */
final class KeyConversions {
    /** For converted keys, which the garbage collector then frees. */
    static final SegmentAllocator HEAP =
            (bytes, _) -> MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, 8))])
                    .asSlice(0, bytes);

    private KeyConversions() {}

    static Column of(ArrayData array) {
        ArrayData dictionary = array.dictionary();
        if (dictionary != null) {
            return decode(array, dictionary, of(dictionary));
        }
        if (array.field().getDictionary() != null) {
            throw new IllegalArgumentException("it has a dictionary within it, and so cannot be a key; decode it");
        }
        if (array.layout() == PhysicalLayout.RUNS) {
            int[] runs = new int[array.rows()];
            Arrays.setAll(runs, row -> array.runOf(row, row == 0 ? 0 : runs[row - 1]));
            return Selections.take(of(array.child(1)), runs, HEAP);
        }
        Column values = withoutNulls(array).slice(0, array.rows());
        return array.validity() == null || array.nullCount() == 0 ? values : values.withValidity(array.validity(), 0);
    }

    /** A column with an array's nulls, whatever its values. It also serves lists and structs. */
    static Column forCounting(ArrayData array) {
        ArrayData dictionary = array.dictionary();
        if (dictionary != null) {
            return decode(array, dictionary, forCounting(dictionary));
        }
        return switch (array.layout()) {
            case NULL, RUNS, SPARSE_UNION, DENSE_UNION -> of(array); // these have no bitmap
            default -> {
                Column values = Column.ofBooleans(
                        MemorySegment.ofArray(new long[Math.ceilDiv(array.rows(), Long.SIZE)]), 0, array.rows());
                yield array.validity() == null ? values : values.withValidity(array.validity(), 0);
            }
        };
    }

    /** Copies booleans, bytes and shorts to ints, and leaves any other column as it is. */
    static Column withoutNarrowTypes(Column column) {
        ColumnData values = (ColumnData) column;
        return values.isNarrow()
                ? TypedOperand.withNullsOf(
                        column,
                        Column.of(IntStream.range(0, column.size())
                                .map(row -> (int) values.rawValue(row))
                                .toArray()))
                : column;
    }

    /** Looks up each row of {@code array} in a column that has a row for each of its dictionary's. */
    static Column decode(ArrayData array, ArrayData dictionary, Column entries) {
        return Selections.take(entries, perRow(array, row -> array.entry(row, dictionary)), HEAP);
    }

    private static Column withoutNulls(ArrayData array) {
        return switch (array.field().getType()) {
            case ArrowType.Int type
            when !type.getIsSigned() && array.width() < Integer.BYTES ->
                Column.of(perRow(array, row -> (int) array.integerAt(row)));
            case ArrowType.Decimal _ when array.isColumn() -> array.asColumn();
            case ArrowType.Bool _,
                    ArrowType.Int _,
                    ArrowType.Date _,
                    ArrowType.Time _,
                    ArrowType.Timestamp _,
                    ArrowType.Duration _ -> array.asColumn();
            case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Binary _, ArrowType.LargeBinary _ ->
                array.asColumn();
            case ArrowType.Utf8View _, ArrowType.BinaryView _ -> views(array);
            case ArrowType.FixedSizeBinary _ -> fixedSizeBinaries(array);
            case ArrowType type when isUuid(type) -> fixedSizeBinaries(array);
            case ArrowType.FloatingPoint type ->
                switch (type.getPrecision()) {
                    case HALF -> halfFloats(array);
                    case SINGLE -> Column.ofFloats(array.asColumn().values());
                    case DOUBLE -> Column.ofDoubles(array.asColumn().values());
                };
            default ->
                throw new IllegalArgumentException("the type " + array.field().getType()
                        + " cannot be a key; cast it to a boolean, integer, float, 128-bit decimal, date, time, timestamp,"
                        + " duration, string, binary or UUID");
        };
    }

    static boolean isUuid(ArrowType type) {
        return type instanceof ArrowType.ExtensionType extension
                && extension.extensionName().equals(UuidType.EXTENSION_NAME)
                && extension.storageType() instanceof ArrowType.FixedSizeBinary;
    }

    private static int[] perRow(ArrayData array, IntUnaryOperator value) {
        return IntStream.range(0, array.rows()).map(value).toArray();
    }

    private static Column halfFloats(ArrayData array) {
        float[] values = new float[array.rows()];
        for (int row = 0; row < values.length; row++) {
            values[row] = Float.float16ToFloat((short) array.integerAt(row));
        }
        return Column.of(values);
    }

    private static Column fixedSizeBinaries(ArrayData array) {
        long[] offsets = LongStream.rangeClosed(0, array.rows())
                .map(row -> row * array.width())
                .toArray();
        return Column.ofLargeBinary(MemorySegment.ofArray(offsets), array.buffer(0));
    }

    private static Column views(ArrayData array) {
        long[] offsets = new long[array.rows() + 1];
        for (int row = 0; row < array.rows(); row++) {
            offsets[row + 1] = offsets[row] + (array.isValid(row) ? ByteView.length(array.buffer(0), row) : 0);
        }
        MemorySegment data = HEAP.allocate(offsets[array.rows()]);
        for (int row = 0; row < array.rows(); row++) {
            if (array.isValid(row)) {
                ByteView.copy(array, row, data, offsets[row]);
            }
        }
        return Column.ofLargeBinary(MemorySegment.ofArray(offsets), data);
    }
}

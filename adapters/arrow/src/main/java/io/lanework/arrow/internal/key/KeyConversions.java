package io.lanework.arrow.internal.key;

import static io.lanework.kernels.internal.jit.Segments.INT;
import static io.lanework.kernels.internal.jit.Segments.LONG;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.ArrayTake;
import io.lanework.arrow.internal.array.BatchOverflow;
import io.lanework.arrow.internal.array.ByteView;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.PhysicalLayout;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.vector.extension.UuidType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Turns Arrow arrays into the core's columns. Any copy lies in the memory of the call. */
public final class KeyConversions {
    private KeyConversions() {}

    /** The type of a field's values, however many runs encode them. */
    public static ArrowType valueType(Field field) {
        if (field.getDictionary() != null) {
            throw new IllegalArgumentException(
                    "it has a dictionary within it, and so cannot be a key; ArrowTable.readAll decodes that");
        }
        return field.getType() instanceof ArrowType.RunEndEncoded
                ? valueType(field.getChildren().get(1))
                : field.getType();
    }

    /** Whether a column can hold a field's values. */
    public static boolean isKey(Field field) {
        return field.getDictionary() == null
                && (field.getType() instanceof ArrowType.RunEndEncoded
                        ? isKey(field.getChildren().get(1))
                        : columnTypeOrNull(field.getType()) != null);
    }

    /** The type of the column that holds every value of an Arrow type as it is. An unsigned integer so needs a wider one. */
    public static ColumnType columnType(ArrowType type) {
        ColumnType found = columnTypeOrNull(type);
        if (found == null) {
            throw new IllegalArgumentException("the type " + type
                    + " cannot be a key; cast it to a boolean, integer, float, 128-bit decimal, date, time, timestamp,"
                    + " duration, string, binary or UUID");
        }
        return found;
    }

    private static @Nullable ColumnType columnTypeOrNull(ArrowType type) {
        int width = PhysicalLayout.width(type);
        return switch (type) {
            case ArrowType.Bool _ -> ColumnType.BOOLEAN;
            case ArrowType.Int integer when !integer.getIsSigned() -> integers(Math.max(2 * width, Integer.BYTES));
            case ArrowType.Int _, ArrowType.Date _, ArrowType.Time _, ArrowType.Timestamp _, ArrowType.Duration _ ->
                integers(width);
            case ArrowType.Decimal _ when width == ColumnType.INT128.byteSize() -> ColumnType.INT128;
            case ArrowType.FloatingPoint _ -> width == Double.BYTES ? ColumnType.DOUBLE : ColumnType.FLOAT;
            default -> isText(type) || isBytes(type) ? ColumnType.BINARY : null;
        };
    }

    private static ColumnType integers(int width) {
        return switch (width) {
            case 1 -> ColumnType.BYTE;
            case 2 -> ColumnType.SHORT;
            case 4 -> ColumnType.INT;
            case 8 -> ColumnType.LONG;
            default -> ColumnType.INT128;
        };
    }

    public static boolean isText(ArrowType type) {
        return type instanceof ArrowType.Utf8
                || type instanceof ArrowType.LargeUtf8
                || type instanceof ArrowType.Utf8View;
    }

    public static boolean isBytes(ArrowType type) {
        return switch (type) {
            case ArrowType.Binary _, ArrowType.LargeBinary _, ArrowType.BinaryView _, ArrowType.FixedSizeBinary _ ->
                true;
            default -> isUuid(type);
        };
    }

    public static boolean isUuid(ArrowType type) {
        return type instanceof ArrowType.ExtensionType extension
                && extension.extensionName().equals(UuidType.EXTENSION_NAME)
                && extension.storageType() instanceof ArrowType.FixedSizeBinary;
    }

    /** Whether {@link #bits} and {@link #values} differ: the type is an unsigned integer of 32 or 64 bits. */
    public static boolean hasUnsignedBits(ArrowType type) {
        return Fields.isUnsigned(type) && PhysicalLayout.width(type) >= Integer.BYTES;
    }

    /** The values of an array, of its {@link #columnType}, given its {@link #bits}. */
    public static Column values(Column bits, ArrowType type, Call call) {
        return hasUnsignedBits(type) ? widen(bits, true, columnType(type), call) : bits;
    }

    /** The values of an array, except that an unsigned integer of 32 or 64 bits stays as wide as it is. That serves equality, and needs no copy. */
    public static Column bits(ArrayData array, Call call) {
        ArrayData dictionary = array.dictionary();
        if (dictionary != null) {
            return decode(array, dictionary, bits(dictionary, call), call);
        }
        if (array.layout() == PhysicalLayout.RUNS) {
            return expandRuns(array, bits(array.child(1), call), call);
        }
        Column values = withoutNulls(array, call).slice(0, array.rows());
        return array.validity() == null || array.nullCount() == 0 ? values : values.withValidity(array.validity(), 0);
    }

    /** A column with an array's nulls, whatever its values. It serves every type but unions. */
    public static Column forCounting(ArrayData array, Call call) {
        ArrayData dictionary = array.dictionary();
        if (dictionary != null) {
            return decode(array, dictionary, forCounting(dictionary, call), call);
        }
        if (array.layout() == PhysicalLayout.RUNS) {
            return expandRuns(array, forCounting(array.child(1), call), call);
        }
        Column values = allFalse(array.rows(), call);
        MemorySegment validity = array.layout() == PhysicalLayout.NULL ? values.values() : array.validity();
        return validity == null ? values : values.withValidity(validity, 0);
    }

    public static Column allFalse(int rows, Call call) {
        return Column.ofBooleans(call.longs(Math.ceilDiv(rows, Long.SIZE), _ -> 0), 0, rows);
    }

    /** Looks up each row of {@code array} in a column that has a row for each of its dictionary's. */
    public static Column decode(ArrayData array, ArrayData dictionary, Column entries, Call call) {
        return take(entries, call.ints(array.rows(), row -> array.entry(row, dictionary)), call);
    }

    private static Column expandRuns(ArrayData array, Column values, Call call) {
        MemorySegment runs = call.allocate((long) array.rows() * Integer.BYTES);
        call.inParallel(array.rows(), (first, count) -> {
            int run = 0;
            for (int row = (int) first; row < first + count; row++) {
                run = array.runOf(row, run);
                runs.setAtIndex(INT, row, run);
            }
        });
        return take(values, runs, call);
    }

    /** Gathers rows, however many bytes their strings have. */
    public static Column take(Column column, MemorySegment rows, Call call) {
        try {
            return ArrayTake.take(column, rows, call, call.operation);
        } catch (BatchOverflow _) {
            return ArrayTake.take(withLongOffsets(column, call), rows, call, call.operation);
        }
    }

    /** Leaves a column as it is unless it is a binary one with int offsets. */
    static Column withLongOffsets(Column column, Call call) {
        if (column.offsetWidth() != Integer.BYTES) {
            return column;
        }
        MemorySegment offsets = call.longs(column.size() + 1L, row -> ((ColumnData) column).start((int) row));
        return withNullsOf(column, Column.ofLargeBinary(offsets, column.data()));
    }

    /** Copies integers to a column of {@code LONG}s or {@code INT128}s. */
    public static Column widen(Column integers, boolean unsigned, ColumnType type, Call call) {
        ColumnData narrow = (ColumnData) integers;
        long mask = unsigned && integers.type() == ColumnType.INT ? 0xFFFF_FFFFL : -1;
        MemorySegment wide = type == ColumnType.LONG
                ? call.longs(integers.size(), row -> narrow.rawValue((int) row) & mask)
                : call.longs(2L * integers.size(), half -> {
                    long low = narrow.rawValue((int) (half / 2)) & mask;
                    return half % 2 == 0 ? low : low < 0 && !unsigned ? -1 : 0;
                });
        return withNullsOf(integers, ColumnData.of(type, wide));
    }

    /** Unsigned ints or longs with their top bits flipped, which as signed ones have the same order. */
    public static Column flipSigns(Column bits, Call call) {
        ColumnData own = (ColumnData) bits;
        return withNullsOf(
                bits,
                bits.type() == ColumnType.INT
                        ? Column.ofInts(call.ints(bits.size(), row -> (int) own.rawValue(row) ^ Integer.MIN_VALUE))
                        : Column.ofLongs(call.longs(bits.size(), row -> own.rawValue((int) row) ^ Long.MIN_VALUE)));
    }

    static Column withNullsOf(Column original, Column converted) {
        return original.validityBitmap()
                .map(bitmap -> converted.withValidity(bitmap, original.validityOffset()))
                .orElse(converted);
    }

    /** Whether the {@link #bits} of an array are its own buffers, and two values are equal only if their bits are. */
    public static boolean isEqualByBuffers(ArrayData array) {
        ArrowType type = array.field().getType();
        return array.dictionary() == null
                && array.isColumn()
                && !(type instanceof ArrowType.FloatingPoint)
                && !isNarrowUnsigned(type)
                && !isFixedSizeBinary(type);
    }

    private static boolean isNarrowUnsigned(ArrowType type) {
        return Fields.isUnsigned(type) && !hasUnsignedBits(type);
    }

    private static boolean isFixedSizeBinary(ArrowType type) {
        return PhysicalLayout.storage(type) instanceof ArrowType.FixedSizeBinary;
    }

    private static Column withoutNulls(ArrayData array, Call call) {
        ArrowType type = valueType(array.field());
        return switch (columnType(type)) {
            case BINARY ->
                array.layout() == PhysicalLayout.VIEW
                        ? views(array, call)
                        : isFixedSizeBinary(type) ? fixedSizeBinaries(array, call) : array.asColumn();
            case FLOAT ->
                Column.ofFloats(
                        array.width() == Float.BYTES
                                ? array.asColumn().values()
                                : call.ints(
                                        array.rows(),
                                        row -> Float.floatToRawIntBits(
                                                Float.float16ToFloat((short) array.integerAt(row)))));
            case DOUBLE -> Column.ofDoubles(array.asColumn().values());
            default ->
                isNarrowUnsigned(type)
                        ? Column.ofInts(call.ints(array.rows(), row -> (int) array.integerAt(row)))
                        : array.asColumn();
        };
    }

    private static Column fixedSizeBinaries(ArrayData array, Call call) {
        return Column.ofLargeBinary(call.longs(array.rows() + 1L, row -> row * array.width()), array.buffer(0));
    }

    private static Column views(ArrayData array, Call call) {
        MemorySegment offsets = call.allocate((array.rows() + 1L) * Long.BYTES);
        offsets.set(LONG, 0, 0);
        call.operation.workers.forEachBatch(0, array.rows(), (first, count) -> {
            long end = offsets.getAtIndex(LONG, first);
            for (int row = (int) first; row < first + count; row++) {
                end += array.isValid(row) ? ByteView.length(array.buffer(0), row) : 0;
                offsets.setAtIndex(LONG, row + 1L, end);
            }
        });
        MemorySegment data = call.allocate(offsets.getAtIndex(LONG, array.rows()));
        call.inParallel(array.rows(), (first, count) -> {
            for (int row = (int) first; row < first + count; row++) {
                if (array.isValid(row)) {
                    ByteView.copy(array, row, data, offsets.getAtIndex(LONG, row));
                }
            }
        });
        return Column.ofLargeBinary(offsets, data);
    }
}

package io.lanework.arrow;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * One side of a key or a comparison: a column, and what its bits mean.
 *
 * @param origin null for a column of the caller's own making, whose bits mean just what its {@link ColumnType} says
 */
record TypedOperand(Column values, @Nullable TableColumn origin) {
    static final String INTEGER = "integer";
    static final String TEXT = "text";
    static final String BYTES = "bytes";

    static TypedOperand of(TableColumn column) {
        return new TypedOperand(column.values(), column);
    }

    /** Looks for the column of {@code relation} that the caller has got {@code values} from. */
    static TypedOperand recognize(Column values, Relation relation) {
        return new TypedOperand(
                values,
                relation.columns().stream()
                        .filter(column -> column.isOriginOf(values))
                        .findFirst()
                        .orElse(null));
    }

    /** The type of the values, however they are encoded. */
    Optional<ArrowType> type() {
        return Optional.ofNullable(origin).map(column -> valueType(column.field));
    }

    private static ArrowType valueType(Field field) {
        return field.getType() instanceof ArrowType.RunEndEncoded
                ? valueType(field.getChildren().get(1))
                : field.getType();
    }

    /** Something that is equal for two operands if their values can be compared, once both are equally wide. */
    Optional<Object> meaning() {
        return type().map(arrowType -> switch (arrowType) {
            case ArrowType.Int _ -> INTEGER;
            case ArrowType.FloatingPoint type when type.getPrecision() != FloatingPointPrecision.DOUBLE -> "float";
            case ArrowType.Decimal type -> List.of("scale", type.getScale());
            case ArrowType.Timestamp type -> List.of(type.getUnit(), hasZone(type) ? "instant" : "local");
            case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Utf8View _ -> TEXT;
            case ArrowType.Binary _, ArrowType.LargeBinary _, ArrowType.BinaryView _, ArrowType.FixedSizeBinary _ ->
                BYTES;
            default -> KeyConversions.isUuid(arrowType) ? BYTES : arrowType;
        });
    }

    static boolean hasZone(ArrowType.Timestamp type) {
        return type.getTimezone() != null && !type.getTimezone().isEmpty();
    }

    /** The values, with unsigned integers widened until they are signed. */
    Column signed() {
        return isUnsigned() ? widened(signedWidth()) : values;
    }

    /** Refuses a column whose dictionary orders it otherwise than its values would. */
    void checkValueOrder() {
        if (dictionaryOrder().filter(DictionaryOrder::differsFromValueOrder).isPresent()) {
            throw new IllegalArgumentException(
                    "its ordered dictionary does not list its values in ascending order; decode it, or test only for equality");
        }
    }

    boolean hasIntegerBits() {
        return ColumnData.isInteger(values.type());
    }

    /** Whether the column's top bit is no sign. Unsigned integers of 8 and 16 bits have already been widened. */
    boolean isUnsigned() {
        return type().filter(type -> Fields.isUnsigned(type) && PhysicalLayout.width(type) >= Integer.BYTES)
                .isPresent();
    }

    Optional<DictionaryOrder> dictionaryOrder() {
        return Optional.ofNullable(origin).flatMap(DictionaryOrder::of);
    }

    /** The bytes of the narrowest signed type that holds every value of an integer column. */
    int signedWidth() {
        return values.type().byteSize() * (isUnsigned() ? 2 : 1);
    }

    /** The integers as signed ones of {@code width} bytes. One of up to 8 bytes may stay as it is, since joins take such a pair. */
    Column widened(int width) {
        if (values.type().byteSize() == width || (width <= Long.BYTES && !isUnsigned())) {
            return values;
        }
        boolean unsigned = isUnsigned();
        int own = values.type().byteSize();
        long mask = unsigned && own == Integer.BYTES ? 0xFFFF_FFFFL : -1;
        MemorySegment wide = KeyConversions.HEAP.allocate((long) values.size() * width);
        for (long row = 0; row < values.size(); row++) {
            long value = ((ColumnData) values).rawValue((int) row) & mask;
            wide.set(Segments.LONG, row * width, value);
            if (width > Long.BYTES && value < 0 && !unsigned) {
                wide.set(Segments.LONG, row * width + Long.BYTES, -1);
            }
        }
        return withNullsOf(values, width == Long.BYTES ? Column.ofLongs(wide) : Column.ofInt128s(wide));
    }

    /** Unsigned integers with their top bits flipped, which as signed ones have the same order. */
    Column withFlippedSigns() {
        if (values.type() == ColumnType.INT) {
            int[] ints = new int[values.size()];
            Arrays.setAll(ints, row -> values.values().getAtIndex(Segments.INT, row) ^ Integer.MIN_VALUE);
            return withNullsOf(values, Column.of(ints));
        }
        long[] longs = new long[values.size()];
        Arrays.setAll(longs, row -> values.values().getAtIndex(Segments.LONG, row) ^ Long.MIN_VALUE);
        return withNullsOf(values, Column.of(longs));
    }

    static Column withNullsOf(Column original, Column converted) {
        return original.validityBitmap()
                .map(bitmap -> converted.withValidity(bitmap, original.validityOffset()))
                .orElse(converted);
    }

    @Override
    public String toString() {
        return origin == null ? values.type() + " column" : origin.toString();
    }
}

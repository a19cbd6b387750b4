package io.lanework.arrow.internal.key;

import io.lanework.arrow.internal.array.PhysicalLayout;
import io.lanework.kernels.ColumnType;
import org.apache.arrow.vector.extension.UuidType;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Which of the core's types holds the values of an Arrow type. */
public final class KeyTypes {
    private KeyTypes() {}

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

    public static boolean isHalfFloat(ArrowType type) {
        return type instanceof ArrowType.FloatingPoint floats && floats.getPrecision() == FloatingPointPrecision.HALF;
    }
}

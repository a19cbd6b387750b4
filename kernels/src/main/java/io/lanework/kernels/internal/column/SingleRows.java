package io.lanework.kernels.internal.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The getters of a {@link Column}, which read one row at a time, for callers and never for kernels. */
public sealed interface SingleRows extends Column permits ColumnData {
    int ROWS_SHOWN = 10;

    /** The bits of a value of up to 8 bytes, with their sign extended; 0 or 1 for a boolean. */
    long rawValue(int row);

    /** The value of an {@code INT128} row that is not null. */
    Int128 int128(int row);

    /** The bytes of a binary row that is not null, after checking that they exist. */
    MemorySegment stringOf(int row);

    @Override
    default @Nullable Object get(int row) {
        if (isNull(row)) {
            return null;
        }
        return switch (type()) {
            case BOOLEAN -> rawValue(row) != 0;
            case BYTE -> (byte) rawValue(row);
            case SHORT -> (short) rawValue(row);
            case INT -> (int) rawValue(row);
            case LONG -> rawValue(row);
            case FLOAT -> Float.intBitsToFloat((int) rawValue(row));
            case DOUBLE -> Double.longBitsToDouble(rawValue(row));
            case INT128 -> int128(row).toBigInteger();
            case BINARY -> stringOf(row).toArray(Segments.BYTE);
        };
    }

    @Override
    default long getLong(int row) {
        checkValue(row, ColumnData.isInteger(type()) || type() == ColumnType.INT128, "getLong");
        return type() == ColumnType.INT128 ? int128(row).toBigInteger().longValueExact() : rawValue(row);
    }

    @Override
    default double getDouble(int row) {
        checkValue(row, type() != ColumnType.BINARY && type() != ColumnType.BOOLEAN, "getDouble");
        return switch (type()) {
            case FLOAT -> Float.intBitsToFloat((int) rawValue(row));
            case DOUBLE -> Double.longBitsToDouble(rawValue(row));
            case INT128 -> int128(row).toBigInteger().doubleValue();
            default -> (double) rawValue(row);
        };
    }

    @Override
    default boolean getBoolean(int row) {
        checkValue(row, type() == ColumnType.BOOLEAN, "getBoolean");
        return rawValue(row) != 0;
    }

    @Override
    default @Nullable String getString(int row) {
        checkGetter(type() == ColumnType.BINARY, "getString");
        return isNull(row) ? null : new String(stringOf(row).toArray(Segments.BYTE), UTF_8);
    }

    private void checkValue(int row, boolean suitsType, String getter) {
        checkGetter(suitsType, getter);
        if (isNull(row)) {
            throw new IllegalStateException("row " + row + " is null; ask isNull first, or use get");
        }
    }

    private void checkGetter(boolean suitsType, String getter) {
        if (!suitsType) {
            throw new IllegalStateException("the column has type " + type() + ", which " + getter
                    + " does not read; use the getter for that type");
        }
    }

    /** The type, the size() and the first rows, or why they cannot be read. */
    default String show() {
        StringJoiner text = new StringJoiner(", ", type() + " column of " + size() + " rows [", "]");
        try {
            for (int row = 0; row < Math.min(size(), ROWS_SHOWN); row++) {
                Object value = get(row);
                text.add(value instanceof byte[] bytes ? '"' + new String(bytes, UTF_8) + '"' : String.valueOf(value));
            }
        } catch (IllegalStateException | IllegalArgumentException | WrongThreadException e) {
            return text.add("unreadable: " + e.getMessage()).toString();
        }
        return (size() > ROWS_SHOWN ? text.add("...") : text).toString();
    }
}

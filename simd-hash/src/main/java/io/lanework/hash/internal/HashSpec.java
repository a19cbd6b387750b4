package io.lanework.hash.internal;

import io.lanework.hash.internal.function.HashFunction;
import io.lanework.hash.internal.input.DecimalRows;
import io.lanework.hash.internal.input.FixedWidthRows.Form;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.StringRows;
import io.lanework.kernels.internal.exec.Operation;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hash function, and the form in which it is given each type of value. By default that is the value's own bytes; booleans, bytes and shorts count as ints. */
public enum HashSpec {
    DEFAULT(HashFunction.DEFAULT),
    MURMUR3(HashFunction.MURMUR3),
    XXH64(HashFunction.XXH64),
    XXH3(HashFunction.XXH3),
    SPARK(HashFunction.SPARK_MURMUR3),
    ICEBERG(HashFunction.MURMUR3),
    ICEBERG_DECIMAL(HashFunction.MURMUR3),
    KAFKA(HashFunction.KAFKA_MURMUR2);

    private final HashFunction function;

    HashSpec(HashFunction function) {
        this.function = function;
    }

    public HashFunction function() {
        return function;
    }

    /** Whether the project that defines this spec hashes a type. */
    public boolean takes(ColumnType type) {
        boolean isFloat = type == ColumnType.FLOAT || type == ColumnType.DOUBLE;
        return switch (this) {
            case ICEBERG -> !isFloat && type != ColumnType.BOOLEAN;
            case ICEBERG_DECIMAL -> ColumnData.isInteger(type) || type == ColumnType.INT128;
            default -> true;
        };
    }

    public List<ColumnType> types() {
        return Arrays.stream(ColumnType.values()).filter(this::takes).toList();
    }

    Form formOf(ColumnType type) {
        return switch (this) {
            case DEFAULT, SPARK -> Form.ofKeys(type);
            case ICEBERG -> ColumnData.isInteger(type) && type != ColumnType.LONG ? Form.WIDENED : Form.RAW;
            case KAFKA -> type == ColumnType.DOUBLE ? Form.CANONICAL_NAN : Form.RAW;
            default -> Form.RAW;
        };
    }

    /** The rows of a column as strings, or null if they are hashed as words. */
    @Nullable
    ByteRows readAsStrings(ColumnData column, Operation operation) {
        if (column.type() == ColumnType.BINARY) {
            return new StringRows(column, operation);
        }
        if (this == ICEBERG_DECIMAL || (this == SPARK && column.type() == ColumnType.INT128)) {
            return new DecimalRows(column, 0, operation);
        }
        return this == KAFKA && column.isNarrow()
                ? new DecimalRows(column, Math.max(1, column.width()), operation)
                : null;
    }
}

package io.lanework.hash.internal;

import io.lanework.hash.internal.function.HashFunction;
import io.lanework.hash.internal.input.ValueRewrite;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.jit.KernelDispatch;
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

    public @Nullable KernelDispatch<ValueRewrite> rewrite(ColumnType type) {
        return switch (this) {
            case DEFAULT, SPARK -> ValueRewrite.canonical(type);
            case ICEBERG -> ColumnData.isInteger(type) && type != ColumnType.LONG ? ValueRewrite.WIDENED_INTS : null;
            case KAFKA -> type == ColumnType.DOUBLE ? ValueRewrite.CANONICAL_NANS : null;
            default -> null;
        };
    }

    boolean readsAsDecimal(ColumnType type) {
        return this == ICEBERG_DECIMAL || (this == SPARK && type == ColumnType.INT128);
    }
}

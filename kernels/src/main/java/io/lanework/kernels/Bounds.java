package io.lanework.kernels;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.KeyEncoding;
import io.lanework.kernels.internal.scan.MinMax;
import java.util.Optional;

/**
 * The minimum and maximum of a column of numbers of up to 8 bytes. Nulls are skipped. Floats are ordered as by {@link
 * Double#compare}: -0.0 is less than 0.0, and NaN is greater than infinity.
 */
public final class Bounds {
    private final Number min;
    private final Number max;

    private Bounds(Number min, Number max) {
        this.min = min;
        this.max = max;
    }

    /** As {@link #of(Column, Workspace)}, on the calling thread. */
    public static Optional<Bounds> of(Column column) {
        return of(column, Workspace.temporary());
    }

    /** {@return the bounds of a column, or nothing if it has no rows or only null ones} */
    public static Optional<Bounds> of(Column column, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            ColumnData open = ColumnData.openEncoded("column", column, operation);
            ColumnType type = open.type();
            if (type == ColumnType.INT128 || type == ColumnType.BINARY || type == ColumnType.BOOLEAN) {
                throw new IllegalArgumentException(
                        "column has type " + type
                                + ", but must be BYTE, SHORT, INT, LONG, FLOAT or DOUBLE; a top-k from lanework-simd-sort orders any type");
            }
            KeyEncoding code = KeyEncoding.of(type, false, false);
            MinMax range = MinMax.of(open, code, operation.workers.countFor(open.size()), operation);
            return range.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Bounds(decode(type, code, range.min), decode(type, code, range.max)));
        }
    }

    private static Number decode(ColumnType type, KeyEncoding code, long key) {
        long bits = code.decode(key, type.byteSize());
        return switch (type) {
            case BYTE -> (byte) bits;
            case SHORT -> (short) bits;
            case INT -> (int) bits;
            case FLOAT -> Float.intBitsToFloat((int) bits);
            case DOUBLE -> Double.longBitsToDouble(bits);
            default -> bits;
        };
    }

    /** {@return the least value, as a {@code Byte}, {@code Short}, {@code Integer}, {@code Long}, {@code Float} or {@code Double}} */
    public Number min() {
        return min;
    }

    /** {@return the greatest value, boxed as {@link #min} is} */
    public Number max() {
        return max;
    }

    @Override
    public String toString() {
        return "Bounds[min=" + min + ", max=" + max + "]";
    }
}

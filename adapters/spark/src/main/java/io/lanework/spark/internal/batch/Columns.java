package io.lanework.spark.internal.batch;

import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;

/** Small things that the operators do with columns. */
public final class Columns {
    /** For a batch's own short-lived memory, which like that of Spark's vectors is not accounted for. */
    public static final SegmentAllocator HEAP =
            (bytes, _) -> MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))])
                    .asSlice(0, bytes);

    public static final Predicates IS = Predicates.into(HEAP);
    public static final Arithmetic MATH = Arithmetic.into(HEAP);

    private Columns() {}

    /** Casts a column, unless it has the type already. */
    public static Column as(ColumnType type, Column column) {
        return column.type() == type ? column : MATH.cast(column, type);
    }

    public static Column nulls(ColumnType type, int rows) {
        int[] missing = new int[rows];
        Arrays.fill(missing, -1);
        return Selections.take(Column.empty(type), missing, HEAP);
    }

    /** Takes any type but binary. */
    public static Column wrap(ColumnType type, int rows, MemorySegment values) {
        return switch (type) {
            case BOOLEAN -> Column.ofBooleans(values, 0, rows);
            case BYTE -> Column.ofBytes(values);
            case SHORT -> Column.ofShorts(values);
            case INT -> Column.ofInts(values);
            case LONG -> Column.ofLongs(values);
            case FLOAT -> Column.ofFloats(values);
            case DOUBLE -> Column.ofDoubles(values);
            case INT128 -> Column.ofInt128s(values);
            case BINARY -> throw new IllegalArgumentException("a binary column needs its data too");
        };
    }
}

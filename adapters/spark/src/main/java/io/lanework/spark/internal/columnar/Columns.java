package io.lanework.spark.internal.columnar;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/** Small things that the operators do with columns. */
final class Columns {
    /** For a batch's own short-lived memory, which like that of Spark's vectors is not accounted for. */
    static final SegmentAllocator HEAP =
            (bytes, _) -> MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))])
                    .asSlice(0, bytes);

    private Columns() {}

    /** Takes any type but binary. */
    static Column wrap(ColumnType type, int rows, MemorySegment values) {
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

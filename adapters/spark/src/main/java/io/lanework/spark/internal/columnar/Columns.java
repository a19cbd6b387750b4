package io.lanework.spark.internal.columnar;

import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;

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

    /** Where a row of a binary column starts. */
    static long offset(Column strings, int row) {
        return strings.offsetWidth() == Integer.BYTES
                ? strings.values().getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, row)
                : strings.values().getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, row);
    }

    /** At least what a copy of the columns takes, with long offsets and with validity. */
    static long bytes(Batch batch) {
        long bytes = 0;
        for (Column column : batch.columns()) {
            boolean isBinary = column.type() == ColumnType.BINARY;
            bytes += (column.size() + 1L)
                            * (isBinary ? Long.BYTES : Math.max(1, column.type().byteSize()))
                    + column.size() / Byte.SIZE
                    + 1;
            bytes += isBinary ? offset(column, column.size()) - offset(column, 0) : 0;
        }
        return bytes;
    }
}

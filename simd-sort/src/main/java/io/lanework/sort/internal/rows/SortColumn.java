package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.FloatFormat;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One column of an ORDER BY, and how to order its values. */
public record SortColumn(
        ColumnData column, boolean descending, boolean unsigned, boolean nullsFirst, boolean zerosApart) {
    /** The same order of another column. */
    public SortColumn on(ColumnData other) {
        return new SortColumn(other, descending, unsigned, nullsFirst, zerosApart);
    }

    /** Compares a row of this column with one of another of its type, in this order. It is slow, and meant for searches. */
    public int compare(ColumnData left, int leftRow, ColumnData right, int rightRow) {
        int nulls = Boolean.compare(left.isNull(leftRow), right.isNull(rightRow));
        if (nulls != 0 || left.isNull(leftRow)) {
            return nullsFirst ? -nulls : nulls;
        }
        int order = switch (left.type()) {
            case BINARY -> compare(left.stringOf(leftRow), right.stringOf(rightRow));
            case INT128 -> compare(left.int128(leftRow), right.int128(rightRow));
            default -> compare(left.rawValue(leftRow), right.rawValue(rightRow), FloatFormat.of(left.type()));
        };
        return descending ? -order : order;
    }

    private int compare(long left, long right, @Nullable FloatFormat floats) {
        if (floats != null) {
            return Long.compare(floats.toOrdered(left, zerosApart), floats.toOrdered(right, zerosApart));
        }
        return unsigned ? Long.compareUnsigned(left, right) : Long.compare(left, right);
    }

    private int compare(Int128 left, Int128 right) {
        return left.high() == right.high()
                ? Long.compareUnsigned(left.low(), right.low())
                : compare(left.high(), right.high(), null);
    }

    private static int compare(MemorySegment left, MemorySegment right) {
        long at = left.mismatch(right);
        if (at < 0 || at == left.byteSize() || at == right.byteSize()) {
            return Long.compare(left.byteSize(), right.byteSize());
        }
        return Byte.compareUnsigned(left.get(Segments.BYTE, at), right.get(Segments.BYTE, at));
    }
}

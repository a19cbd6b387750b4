package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;

/** An accumulator from which sums and averages are read. */
public interface Sum {
    /**
     * The sum of each group, whether or not it has a value. They last until the step ends or the accumulator changes.
     *
     * @param isWide whether a sum of integers is wanted in 128 bits
     * @param outputColumn names the sums if one does not fit
     */
    ColumnData totals(int groups, boolean isWide, int outputColumn, Operation step);

    /** The sum of one group, rounded. */
    double asDouble(int group);

    /** As {@link #totals}, for each sum over its count. */
    default ColumnData averages(ColumnData counts, Operation step) {
        return doubles(counts.size(), group -> asDouble(group) / (double) counts.rawValue(group), step);
    }

    static ColumnData doubles(int groups, IntToDoubleFunction value, Operation step) {
        return column(ColumnType.DOUBLE, groups, group -> Double.doubleToRawLongBits(value.applyAsDouble(group)), step);
    }

    static ColumnData column(ColumnType type, int groups, IntToLongFunction bits, Operation step) {
        MemorySegment out = Segments.asNative(step.memory.allocate((long) groups * Long.BYTES));
        for (int group = 0; group < groups; group++) {
            out.setAtIndex(Segments.LONG, group, bits.applyAsLong(group));
        }
        return ColumnData.of(type, groups, out);
    }
}

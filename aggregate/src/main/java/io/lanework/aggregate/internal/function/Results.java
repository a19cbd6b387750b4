package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Bits;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Int128;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/** Turns the states of sums into what the caller asked for. */
public final class Results {
    private static final double TWO_TO_THE_64 = 0x1p64;

    private Results() {}

    /** Narrows the sums of an output column, or refuses one that does not fit. */
    public static ColumnData asLongs(ColumnData sums, int column, Operation step) {
        MemorySegment out = Segments.asNative(step.memory.allocate((long) sums.size() * Long.BYTES));
        for (int group = 0; group < sums.size(); group++) {
            Int128 sum = Int128.read(sums.values(), group);
            if (sum.high() != Bits.maskIfNegative(sum.low())) {
                throw new ArithmeticException("a sum in output column " + column + " is " + sums.get(group)
                        + ", which does not fit in a long; use wideSum");
            }
            out.setAtIndex(Segments.LONG, group, sum.low());
        }
        return withNullsOf(sums, ColumnType.LONG, out);
    }

    public static ColumnData averages(ColumnData sums, ColumnData counts, Operation step) {
        MemorySegment out = Segments.asNative(step.memory.allocate((long) sums.size() * Double.BYTES));
        for (int group = 0; group < sums.size(); group++) {
            double sum = sums.type() == ColumnType.DOUBLE
                    ? Double.longBitsToDouble(sums.rawValue(group))
                    : toDouble(Int128.read(sums.values(), group));
            out.setAtIndex(Segments.LONG, group, Double.doubleToRawLongBits(sum / (double) counts.rawValue(group)));
        }
        return withNullsOf(sums, ColumnType.DOUBLE, out);
    }

    /** Taking the low half as signed keeps a small negative sum from cancelling out. */
    private static double toDouble(Int128 value) {
        return ((double) value.high() + (double) Bits.oneIfNegative(value.low())) * TWO_TO_THE_64
                + (double) value.low();
    }

    private static ColumnData withNullsOf(ColumnData sums, ColumnType type, MemorySegment values) {
        return new ColumnData(type, sums.size(), values, type.byteSize(), MemorySegment.NULL, sums.validity());
    }
}

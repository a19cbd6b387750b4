package io.lanework.joins.internal.filter;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.key.KeyBatch;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;

/** Keeps the pairs of an as-of join whose times are near enough. It knows which of the two is the later. Each worker has its own. */
final class ToleranceFilter implements Consumer<RowPairs> {
    private final JoinSide laterSide;
    private final ColumnData laterTimes;
    private final ColumnData earlierTimes;
    private final Number tolerance;
    private final KeyBatch later;
    private final KeyBatch earlier;
    private final long[] passed = PairKernel.newBitmap();

    ToleranceFilter(Condition.AsOf asOf) {
        laterSide = asOf.times().isLess(JoinSide.LEFT) ? JoinSide.RIGHT : JoinSide.LEFT;
        laterTimes = asOf.columns().on(laterSide);
        earlierTimes = asOf.columns().on(laterSide.other());
        tolerance = Objects.requireNonNull(asOf.tolerance());
        later = new KeyBatch(asOf.columns().left().size());
        earlier = new KeyBatch(asOf.columns().left().size());
    }

    @Override
    public void accept(RowPairs pairs) {
        later.select(pairs.on(laterSide), pairs.size);
        earlier.select(pairs.on(laterSide.other()), pairs.size);
        if (laterTimes.type() == ColumnType.INT128) {
            later.loadHigh(laterTimes);
            earlier.loadHigh(earlierTimes);
            for (int i = 0; i < pairs.size; i++) {
                later.packed[i] = later.values[i] - earlier.values[i];
            }
        }
        later.load(laterTimes);
        earlier.load(earlierTimes);

        Arrays.fill(passed, 0);
        switch (laterTimes.type()) {
            case FLOAT, DOUBLE -> testFloats(laterTimes.type() == ColumnType.DOUBLE, tolerance.doubleValue());
            case INT128 -> testInt128s(tolerance.longValue());
            default -> testIntegers(tolerance.longValue());
        }
        pairs.keep(passed);
    }

    /** A distance of 2^63 or more wraps to a negative number. */
    private void testIntegers(long most) {
        for (int i = 0; i < later.count; i++) {
            long distance = later.values[i] - earlier.values[i];
            passed[i >>> 6] |= Bits.oneIfNegative(~(distance | (most - distance))) << i;
        }
    }

    /** The high halves must differ by just what the low ones borrow. */
    private void testInt128s(long most) {
        testIntegers(most);
        for (int i = 0; i < later.count; i++) {
            long borrow = Long.compareUnsigned(later.values[i], earlier.values[i]) < 0 ? 1 : 0;
            passed[i >>> 6] &= later.packed[i] == borrow ? -1 : ~(1L << i);
        }
    }

    private void testFloats(boolean areDoubles, double most) {
        for (int i = 0; i < later.count; i++) {
            double a = toDouble(later.values[i], areDoubles);
            double b = toDouble(earlier.values[i], areDoubles);
            passed[i >>> 6] |= (a - b <= most || Double.compare(a, b) == 0 ? 1L : 0) << i;
        }
    }

    private static double toDouble(long bits, boolean isDouble) {
        return isDouble ? Double.longBitsToDouble(bits) : Float.intBitsToFloat((int) bits);
    }
}

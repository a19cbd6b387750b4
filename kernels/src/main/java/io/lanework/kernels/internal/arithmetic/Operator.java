package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.ColumnType;

/** The operators of arithmetic. */
public enum Operator {
    ADD("+", new AddLoops()),
    SUBTRACT("-", new SubtractLoops()),
    MULTIPLY("*", new MultiplyLoops()),
    DIVIDE("/", new DivideLoops()),
    REMAINDER("%", new RemainderLoops());

    final String symbol;

    @SuppressWarnings("ImmutableEnumChecker") // loops have no state
    private final OperatorLoops loops;

    Operator(String symbol, OperatorLoops loops) {
        this.symbol = symbol;
        this.loops = loops;
    }

    /** Returns the first row that is not null and has no result of this type, or else {@code count}. */
    int apply(Lanes a, Lanes b, Lanes out, int count, ColumnType type) {
        for (int i = 0; i < out.present.length; i++) {
            out.present[i] = a.present[i] & b.present[i];
        }
        if (Conversions.isFloat(type)) {
            // A double has so many more digits than a float that rounding twice gives the float's own result.
            loops.onDoubles(a.values, b.values, out.values, count);
            return count;
        }
        if (type == ColumnType.INT128) {
            return loops.onInt128s(a.values, b.values, out, count);
        }
        int longs = loops.tryOnLongs(a.values, b.values, out.values, count)
                ? count
                : loops.onLongs(a.values, b.values, out, count);
        return Conversions.checkRange(out, longs, type);
    }
}

package io.lanework.kernels.internal.exec;

import java.math.BigInteger;

/** A sum that does not fit in its type. It tells an adapter which column that is, so that it can use its caller's names. */
public final class SumOverflow extends ArithmeticException {
    private static final long serialVersionUID = 1;

    private final int column;

    public SumOverflow(int column, BigInteger sum, String type, String remedy) {
        super("a sum in output column " + column + " is " + sum + ", which does not fit in " + type + "; " + remedy);
        this.column = column;
    }

    /** Counts the keys and then the aggregates from 0. */
    public int column() {
        return column;
    }
}

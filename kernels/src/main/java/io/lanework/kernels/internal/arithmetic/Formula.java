package io.lanework.kernels.internal.arithmetic;

/** One worker's way to the rows of a result. */
interface Formula {
    /** Returns up to {@link Lanes#ROWS} rows, as they are to be stored. */
    Lanes evaluate(int firstRow, int count);
}

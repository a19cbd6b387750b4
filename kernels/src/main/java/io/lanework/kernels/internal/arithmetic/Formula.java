package io.lanework.kernels.internal.arithmetic;

import java.lang.foreign.MemorySegment;

/** One worker's way to the rows of a result. */
interface Formula {
    /** Returns up to {@link Lanes#ROWS} rows, as they are to be stored. */
    Lanes evaluate(int firstRow, int count);

    /** Writes up to {@link Lanes#ROWS} rows to native memory, and a bit for each that is not null. Returns false if they must be evaluated. */
    default boolean tryWrite(int firstRow, int count, MemorySegment values, long[] present) {
        return false;
    }
}

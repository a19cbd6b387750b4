package io.lanework.kernels.internal.arithmetic;

/**
 * The loops of one operator over the values of {@link Lanes}. Those that return an int skip the rows that are null in
 * {@code out}, and give the first row whose result does not exist or does not fit, or else {@code count}.
 */
interface OperatorLoops {
    void onDoubles(long[] a, long[] b, long[] out, int count);

    /** Computes all rows without a branch. Returns false if a result may be wrong, which {@link #onLongs} then settles. */
    boolean tryOnLongs(long[] a, long[] b, long[] out, int count);

    int onLongs(long[] a, long[] b, Lanes out, int count);

    int onInt128s(long[] a, long[] b, Lanes out, int count);
}

package io.lanework.kernels.internal.arithmetic;

/** The loops of one operator over the values of {@link Lanes}. */
interface OperatorLoops {
    void onDoubles(long[] a, long[] b, long[] out, int count);

    /** Computes all rows without a branch, nulls too. Returns false if a result may be wrong. */
    boolean tryOnInts(int[] a, int[] b, int[] out, int count);

    boolean tryOnLongs(long[] a, long[] b, long[] out, int count);

    /** Returns the first row that is not null in {@code out} and has no result that fits, or else {@code count}. */
    int onLongs(long[] a, long[] b, Lanes out, int count);

    int onInt128s(long[] a, long[] b, Lanes out, int count);

    /** A product has at most the bits of its factors. Each argument unites {@code x ^ 2x} of some, whose highest set bit is the sign of x. */
    static boolean productFits(long bitsOfA, long bitsOfB) {
        return Long.numberOfLeadingZeros(bitsOfA) + Long.numberOfLeadingZeros(bitsOfB) >= Long.SIZE;
    }
}

package io.lanework.arrow.internal.array;

import io.lanework.kernels.internal.exec.OffsetOverflow;

/** Rows or bytes that one Arrow batch cannot hold. The remedy depends on the public method, which {@linkplain #advise adds} it. */
public final class BatchOverflow extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private BatchOverflow(String message) {
        super(message);
    }

    public BatchOverflow(OffsetOverflow cause) {
        this(describe(cause.bytes(), "bytes of strings"));
    }

    private static String describe(long count, String unit) {
        return "the result has " + count + " " + unit + ", but one batch holds fewer than 2^31";
    }

    /** Returns a number of rows, elements or bytes, if an int can count them. */
    public static int check(long count, String unit) {
        if (count > Integer.MAX_VALUE) {
            throw new BatchOverflow(describe(count, unit));
        }
        return (int) count;
    }

    public BatchOverflow in(String place) {
        return new BatchOverflow(place + ": " + getMessage());
    }

    public IllegalArgumentException advise(String remedy) {
        return new IllegalArgumentException(getMessage() + "; " + remedy, this);
    }
}

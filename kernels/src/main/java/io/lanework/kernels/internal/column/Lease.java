package io.lanework.kernels.internal.column;

/** The time for which the library lends memory that it will fill with other rows afterwards. */
public class Lease implements Lifetime {
    /** What a caller who kept a batch is told. */
    public static final String BATCH_IS_OVER =
            "the batch is over, and its memory holds other rows now; to keep its rows, copy"
                    + " them in time, with a ColumnBuilder or Selections.concat";

    private final String complaint;

    /** Not volatile, so that a loop over rows checks it once. A thread that was never told of the end may see it late. */
    private boolean ended;

    public Lease(String complaint) {
        this.complaint = complaint;
    }

    public final void end() {
        ended = true;
    }

    public final boolean hasEnded() {
        return ended;
    }

    @Override
    public final void check() {
        if (ended) {
            throw new IllegalStateException(complaint);
        }
    }
}

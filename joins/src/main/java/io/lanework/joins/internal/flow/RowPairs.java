package io.lanework.joins.internal.flow;

import io.lanework.joins.JoinSide;
import io.lanework.kernels.internal.jit.Segments;

/** The batch of row ids that moves from stage to stage. A column that the kind does not return holds anything. */
public final class RowPairs {
    /** A vector may overrun a batch by so many ints. */
    public static final int OVERRUN = 16;

    /** The length of an array for any batch. */
    public static final int ROOM = Segments.BATCH + OVERRUN;

    public final int[] left;
    public final int[] right;
    public int size;
    public int worker;

    /** Whether the probe rows come in the order of their source, each at most once. */
    public boolean followProbeOrder;

    /** In an as-of join, so many consecutive probe rows have no partners but those in this batch. */
    public int coveredRows;

    public int firstCovered;

    /** Counts the tasks of a whole join. Where its order is kept, that of the rows follows this. */
    public long task;

    public RowPairs() {
        this(new int[ROOM], new int[ROOM]);
    }

    private RowPairs(int[] left, int[] right) {
        this.left = left;
        this.right = right;
    }

    /** Wraps the row ids of one side, and those of the other. */
    public static RowPairs wrap(JoinSide side, int[] rows, int[] otherRows) {
        return side == JoinSide.LEFT ? new RowPairs(rows, otherRows) : new RowPairs(otherRows, rows);
    }

    public int[] on(JoinSide side) {
        return side == JoinSide.LEFT ? left : right;
    }

    /** Keeps the pairs whose bit is set. */
    public void keep(long[] bits) {
        size = PairKernel.DISPATCH.pick(size).keep(left, right, size, bits);
    }

    /** Takes the pairs of another batch from {@code first} on, and returns this one. */
    public RowPairs copyFrom(RowPairs other, int first) {
        size = other.size - first;
        worker = other.worker;
        System.arraycopy(other.left, first, left, 0, size);
        System.arraycopy(other.right, first, right, 0, size);
        return this;
    }
}

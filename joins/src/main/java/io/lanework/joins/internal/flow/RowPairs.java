package io.lanework.joins.internal.flow;

import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The batch of row ids that moves from stage to stage. A column that the shape does not use holds -1. */
public final class RowPairs implements JoinBatch {
    /** A vector may overrun a batch by so many ints. */
    public static final int OVERRUN = 16;

    /** The length of an array for any batch. */
    public static final int ROOM = Segments.BATCH + OVERRUN;

    public final int[] left;
    public final int[] right;
    public int size;
    public int worker;

    private final OutputShape shape;

    public RowPairs(OutputShape shape) {
        this(shape, new int[ROOM], new int[ROOM]);
        Arrays.fill(left, -1);
        Arrays.fill(right, -1);
    }

    private RowPairs(OutputShape shape, int[] left, int[] right) {
        this.shape = shape;
        this.left = left;
        this.right = right;
    }

    /** Wraps the row ids of one side, and those of the other. */
    public static RowPairs wrap(JoinSide side, int[] rows, int[] otherRows) {
        return side == JoinSide.LEFT
                ? new RowPairs(OutputShape.PAIRS, rows, otherRows)
                : new RowPairs(OutputShape.PAIRS, otherRows, rows);
    }

    public int[] on(JoinSide side) {
        return side == JoinSide.LEFT ? left : right;
    }

    /** Keeps the pairs whose bit is set. */
    public void keep(long[] bits) {
        size = PairKernel.DISPATCH.pick(size).keep(left, right, size, bits);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Column column(int column) {
        throw new IndexOutOfBoundsException("there is no output column " + column + ": these rows have only ids");
    }

    @Override
    public int worker() {
        return worker;
    }

    @Override
    public int leftRow(int index) {
        return left[Objects.checkIndex(index, size)];
    }

    @Override
    public int rightRow(int index) {
        int row = right[Objects.checkIndex(index, size)];
        return shape == OutputShape.MARKED ? -1 : row;
    }

    @Override
    public @Nullable Boolean mark(int index) {
        shape.checkMarked();
        return OutputShape.toMark(right[Objects.checkIndex(index, size)]);
    }

    @Override
    public MemorySegment leftRows() {
        return view(left, shape.has(JoinSide.LEFT));
    }

    @Override
    public MemorySegment rightRows() {
        return view(right, shape.has(JoinSide.RIGHT));
    }

    @Override
    public MemorySegment marks() {
        return view(right, shape == OutputShape.MARKED);
    }

    private MemorySegment view(int[] column, boolean present) {
        return MemorySegment.ofArray(column)
                .asSlice(0, present ? (long) size * Integer.BYTES : 0)
                .asReadOnly();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (int i = 0; i < size; i++) {
            text.add(shape.show(left[i], right[i]));
        }
        return text.toString();
    }
}

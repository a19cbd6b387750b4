package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.jit.KernelDispatch;
import java.lang.foreign.MemorySegment;

/** Kernels that compare a batch of signed ints or longs in a {@code D}, and set a bit for each row. Bits past the batch mean nothing. */
public interface Comparer<D> {
    static KernelDispatch<Comparer<long[]>> ofArrays() {
        return LongArrayComparer.DISPATCH;
    }

    /** For native memory. */
    static KernelDispatch<Comparer<MemorySegment>> of(int width) {
        return width == Integer.BYTES ? IntComparer.DISPATCH : LongComparer.DISPATCH;
    }

    /** Tests for {@code low <= value <= high}, where {@code low <= high}. */
    void within(D values, long first, int count, long low, long high, long[] bits);

    void less(D a, long firstOfA, D b, long firstOfB, int count, long[] bits);

    void equal(D a, long firstOfA, D b, long firstOfB, int count, long[] bits);

    default void compare(D a, long firstOfA, RowTest.Order order, D b, long firstOfB, int count, long[] bits) {
        switch (order) {
            case LESS -> less(a, firstOfA, b, firstOfB, count, bits);
            case EQUAL -> equal(a, firstOfA, b, firstOfB, count, bits);
            case GREATER -> less(b, firstOfB, a, firstOfA, count, bits);
        }
    }

    static <D> void warmUp(Comparer<D> kernel, D values, int count, long[] bits) {
        kernel.within(values, 0, 2 * count, 0, Integer.MAX_VALUE, bits);
        kernel.less(values, 0, values, 1, 2 * count, bits);
        kernel.equal(values, 0, values, count % 2, 2 * count, bits);
    }
}

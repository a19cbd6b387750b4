package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** Kernels that compare a batch of signed ints or longs in native memory, and set a bit for each row. Bits past the batch mean nothing. */
public interface Comparer {
    static KernelDispatch<Comparer> of(int width) {
        return width == Integer.BYTES ? IntComparer.DISPATCH : LongComparer.DISPATCH;
    }

    /** Tests for {@code low <= value <= high}, where {@code low <= high}. */
    void within(MemorySegment values, long first, int count, long low, long high, long[] bits);

    void less(MemorySegment a, long firstOfA, MemorySegment b, long firstOfB, int count, long[] bits);

    void equal(MemorySegment a, long firstOfA, MemorySegment b, long firstOfB, int count, long[] bits);

    static void warmUp(Comparer kernel, WarmUpData data, int count) {
        long[] bits = data.longs(0);
        kernel.within(data.random, 0, 2 * count, 0, Integer.MAX_VALUE, bits);
        kernel.less(data.random, 0, data.random, 1, 2 * count, bits);
        kernel.equal(data.random, 0, data.random, count % 2, 2 * count, bits);
    }
}

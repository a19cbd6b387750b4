package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** Kernels that pass once over a batch of ints or longs in native memory. Sums wrap at the width of the values. */
public interface Scan {
    static KernelDispatch<Scan> of(int width) {
        return width == Integer.BYTES ? IntScan.DISPATCH : LongScan.DISPATCH;
    }

    /** Writes running sums that include each value, and returns the last. May work in place. */
    long inclusive(MemorySegment values, long first, int count, long carry, MemorySegment sums, long at);

    /** Writes running sums that exclude each value, and returns the total. May work in place. */
    long exclusive(MemorySegment values, long first, int count, long carry, MemorySegment sums, long at);

    /** Writes element {@code i} of {@code others} to each row {@code i} of a batch whose bit in {@code present} is clear. */
    void replaceNulls(long[] present, int count, MemorySegment others, MemorySegment out, long at);

    static void warmUp(Scan kernel, WarmUpData data, int count) {
        kernel.inclusive(data.random, 0, 2 * count, 0, data.spare, 0);
        kernel.exclusive(data.random, 0, 2 * count, 0, data.spare, 0);

        kernel.replaceNulls(data.randomLongs(), 3 * count, data.random, data.spare, 0);
    }
}

package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.jit.KernelDispatch;
import java.lang.foreign.MemorySegment;

/** The kernel that finds the least and the greatest of a batch of signed ints or longs in a {@code D}. */
public interface RangeKernel<D> {
    /** For native memory. */
    static KernelDispatch<RangeKernel<MemorySegment>> of(int width) {
        return width == Integer.BYTES ? IntRange.DISPATCH : LongRange.DISPATCH;
    }

    /** Widens {@code range} to hold the values. */
    void widen(MinMax range, D values, long first, int count);
}

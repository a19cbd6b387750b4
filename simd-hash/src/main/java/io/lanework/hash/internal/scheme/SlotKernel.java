package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** The kernel that looks at the first slots from each home of a {@link SlotTable}: two, or as many as a vector holds. */
public interface SlotKernel {
    static KernelDispatch<SlotKernel> of(int keyWidth) {
        return keyWidth == Integer.BYTES ? ScalarIntSlots.DISPATCH : ScalarLongSlots.DISPATCH;
    }

    /** Writes the value of each key, or a negative number if it lies further on or nowhere. */
    void findNearHome(MemorySegment slots, MemorySegment keys, long first, int count, int[] homes, int[] values);

    static void warmUp(SlotKernel kernel, WarmUpData data, int count) {
        int[] homes = data.ints(0);
        for (int repeat = 0; repeat < 4; repeat++) {
            kernel.findNearHome(data.random, data.random, 0, count, homes, data.ints(1));
        }
    }
}

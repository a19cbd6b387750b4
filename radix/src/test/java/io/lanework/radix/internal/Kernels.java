package io.lanework.radix.internal;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;

/** Shows tests of the public API the kernels that move tuples of one shape. */
public final class Kernels {
    private Kernels() {}

    public static KernelDispatch<?>[] of(int keyWidth, int payloadWidth) {
        Tuples shape = new Tuples(MemorySegment.NULL, keyWidth, MemorySegment.NULL, payloadWidth);
        return new KernelDispatch<?>[] {DigitKernel.of(keyWidth), ScatterKernel.of(shape)};
    }
}

package io.lanework.radix.internal;

import io.lanework.kernels.internal.simd.Twins;
import java.lang.foreign.MemorySegment;

/** Shows tests of the public API the kernels that move tuples of one shape. */
public final class Kernels {
    private Kernels() {}

    public static Twins<?>[] of(int keyWidth, int payloadWidth) {
        Tuples shape = new Tuples(MemorySegment.NULL, keyWidth, MemorySegment.NULL, payloadWidth);
        return new Twins<?>[] {DigitKernel.of(keyWidth), ScatterKernel.of(shape)};
    }
}

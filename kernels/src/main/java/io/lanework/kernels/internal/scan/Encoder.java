package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.simd.KernelDispatch;
import java.lang.foreign.MemorySegment;

/** The kernel that applies a {@link KeyEncoding} in place, to keys held in a {@code D}. */
public interface Encoder<D> {
    static KernelDispatch<Encoder<MemorySegment>> of(int width) {
        return width == Integer.BYTES ? IntEncoder.DISPATCH : LongEncoder.DISPATCH;
    }

    void encode(D keys, long first, int count, KeyEncoding code);

    void decode(D keys, long first, int count, KeyEncoding code);
}

package io.lanework.kernels.internal.key;

import io.lanework.kernels.internal.jit.KernelDispatch;
import java.lang.foreign.MemorySegment;

/** The kernels that apply a {@link KeyEncoding} to keys held in a {@code D}. They encode and decode in place. */
public interface Encoder<D> {
    static KernelDispatch<Encoder<MemorySegment>> of(int width) {
        return width == Integer.BYTES ? IntEncoder.DISPATCH : LongEncoder.DISPATCH;
    }

    void encode(D keys, long first, int count, KeyEncoding code);

    void decode(D keys, long first, int count, KeyEncoding code);

    /** Counts the keys before the first whose code is at most {@code bound}. */
    int countWhileAbove(D keys, long first, int count, KeyEncoding code, long bound);
}

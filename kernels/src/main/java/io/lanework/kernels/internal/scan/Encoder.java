package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.simd.Twins;
import java.lang.foreign.MemorySegment;

/** The kernel that applies a {@link KeyCode} in place, to keys held in a {@code D}. */
public interface Encoder<D> {
    static Twins<Encoder<MemorySegment>> of(int width) {
        return width == Integer.BYTES ? IntEncoder.TWINS : LongEncoder.TWINS;
    }

    void encode(D keys, long first, int count, KeyCode code);

    void decode(D keys, long first, int count, KeyCode code);
}

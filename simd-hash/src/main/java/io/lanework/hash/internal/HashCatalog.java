package io.lanework.hash.internal;

import io.lanework.kernels.internal.simd.KernelCatalog;
import io.lanework.kernels.internal.simd.Twins;
import java.util.List;

/** The kernels of this module. */
public final class HashCatalog implements KernelCatalog {
    @Override
    public List<Twins<?>> kernels() {
        return List.of(IntMixer.TWINS, LongMixer.TWINS, ScalarIntBuckets.TWINS, ScalarLongBuckets.TWINS);
    }
}

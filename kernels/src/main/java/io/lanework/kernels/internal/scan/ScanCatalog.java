package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.simd.KernelCatalog;
import io.lanework.kernels.internal.simd.Twins;
import java.util.List;

/** The kernels of this module. */
public final class ScanCatalog implements KernelCatalog {
    @Override
    public List<Twins<?>> kernels() {
        return List.of(
                IntScan.TWINS,
                LongScan.TWINS,
                IntCompaction.TWINS,
                LongCompaction.TWINS,
                IntEncoder.TWINS,
                LongEncoder.TWINS,
                IntArrayEncoder.TWINS,
                LongArrayEncoder.TWINS,
                FloatArrayEncoder.TWINS,
                DoubleArrayEncoder.TWINS);
    }
}

package io.lanework.kernels.internal.scan;

import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.internal.simd.KernelCatalog;
import io.lanework.kernels.internal.simd.Twins;
import java.util.ArrayList;
import java.util.List;

/** The kernels of this module. */
public final class ScanCatalog implements KernelCatalog {
    @Override
    public List<Twins<?>> kernels(KernelGroup group) {
        List<Twins<?>> kernels = new ArrayList<>(List.of(IntScan.TWINS, LongScan.TWINS));
        if (group != KernelGroup.PARTITIONING) {
            kernels.addAll(List.of(IntCompaction.TWINS, LongCompaction.TWINS, IntEncoder.TWINS, LongEncoder.TWINS));
        }
        if (group == KernelGroup.SORTS) {
            kernels.addAll(List.of(
                    IntArrayEncoder.TWINS, LongArrayEncoder.TWINS, FloatArrayEncoder.TWINS, DoubleArrayEncoder.TWINS));
        }
        return kernels;
    }
}

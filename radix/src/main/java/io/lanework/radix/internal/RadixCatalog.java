package io.lanework.radix.internal;

import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.internal.simd.KernelCatalog;
import io.lanework.kernels.internal.simd.Twins;
import java.util.ArrayList;
import java.util.List;

/** The kernels of this module. */
public final class RadixCatalog implements KernelCatalog {
    @Override
    public List<Twins<?>> kernels(KernelGroup group) {
        if (group != KernelGroup.PARTITIONING && group != KernelGroup.JOINS) {
            return List.of();
        }
        List<Twins<?>> kernels = new ArrayList<>(ScatterKernel.ALL);
        kernels.add(IntDigitKernel.TWINS);
        kernels.add(LongDigitKernel.TWINS);
        return kernels;
    }
}

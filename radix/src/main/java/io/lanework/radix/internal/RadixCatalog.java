package io.lanework.radix.internal;

import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.internal.jit.KernelCatalog;
import io.lanework.kernels.internal.jit.KernelDispatch;
import java.util.ArrayList;
import java.util.List;

/** The kernels of this module. */
public final class RadixCatalog implements KernelCatalog {
    @Override
    public List<KernelDispatch<?>> kernels(KernelGroup group) {
        if (group != KernelGroup.PARTITIONING && group != KernelGroup.JOINS && group != KernelGroup.AGGREGATES) {
            return List.of();
        }
        List<KernelDispatch<?>> kernels = new ArrayList<>(ScatterKernel.ALL);
        kernels.add(IntDigitKernel.DISPATCH);
        kernels.add(LongDigitKernel.DISPATCH);
        return kernels;
    }
}

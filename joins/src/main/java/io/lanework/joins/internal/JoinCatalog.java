package io.lanework.joins.internal;

import io.lanework.joins.internal.filter.StringKernel;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.internal.simd.KernelCatalog;
import io.lanework.kernels.internal.simd.Twins;
import java.util.List;

/** The kernels of this module. */
public final class JoinCatalog implements KernelCatalog {
    @Override
    public List<Twins<?>> kernels(KernelGroup group) {
        return group == KernelGroup.JOINS ? List.of(PairKernel.TWINS, StringKernel.TWINS) : List.of();
    }
}

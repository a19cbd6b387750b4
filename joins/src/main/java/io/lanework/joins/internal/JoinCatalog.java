package io.lanework.joins.internal;

import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.internal.jit.KernelCatalog;
import io.lanework.kernels.internal.jit.KernelDispatch;
import java.util.List;

/** The kernels of this module. */
public final class JoinCatalog implements KernelCatalog {
    @Override
    public List<KernelDispatch<?>> kernels(KernelGroup group) {
        return group == KernelGroup.JOINS ? List.of(PairKernel.DISPATCH) : List.of();
    }
}

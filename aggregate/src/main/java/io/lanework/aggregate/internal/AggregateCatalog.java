package io.lanework.aggregate.internal;

import io.lanework.aggregate.internal.function.FewGroups;
import io.lanework.aggregate.internal.function.StringHeads;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.internal.jit.KernelCatalog;
import io.lanework.kernels.internal.jit.KernelDispatch;
import java.util.List;

/** The kernels of this module. */
public final class AggregateCatalog implements KernelCatalog {
    @Override
    public List<KernelDispatch<?>> kernels(KernelGroup group) {
        return group == KernelGroup.AGGREGATES ? List.of(FewGroups.DISPATCH, StringHeads.DISPATCH) : List.of();
    }
}

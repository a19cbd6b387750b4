package io.lanework.hash.internal;

import io.lanework.hash.internal.bloom.BloomKernel;
import io.lanework.hash.internal.function.HashFunction;
import io.lanework.hash.internal.function.Modulo;
import io.lanework.hash.internal.function.Stripes;
import io.lanework.hash.internal.scheme.BucketKernel;
import io.lanework.hash.internal.scheme.PackedKernel;
import io.lanework.hash.internal.scheme.SlotKernel;
import io.lanework.hash.internal.table.LongKeys;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.internal.jit.KernelCatalog;
import io.lanework.kernels.internal.jit.KernelDispatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The kernels of this module. */
public final class HashCatalog implements KernelCatalog {
    @Override
    public List<KernelDispatch<?>> kernels(KernelGroup group) {
        if (group != KernelGroup.HASHES && group != KernelGroup.JOINS && group != KernelGroup.AGGREGATES) {
            return List.of();
        }
        List<KernelDispatch<?>> kernels = new ArrayList<>(List.of(Stripes.DISPATCH, LongKeys.DISPATCH));
        if (group == KernelGroup.JOINS) {
            for (int width : List.of(Integer.BYTES, Long.BYTES)) {
                kernels.addAll(
                        List.of(Mixer.of(width), BucketKernel.of(width), SlotKernel.of(width), PackedKernel.of(width)));
            }
        }
        if (group == KernelGroup.HASHES) {
            kernels.add(Modulo.DISPATCH);
        }
        if (group != KernelGroup.AGGREGATES) {
            kernels.add(BloomKernel.dispatch());
        }
        for (HashFunction function : HashFunction.values()) {
            if (group == KernelGroup.HASHES || function == HashFunction.DEFAULT) {
                kernels.addAll(List.of(function.words(4), function.words(8), function.words(16)));
                Optional.ofNullable(function.strings()).ifPresent(kernels::add);
            }
        }
        return kernels;
    }
}

package io.lanework.sort.internal;

import io.lanework.kernels.internal.simd.KernelCatalog;
import io.lanework.kernels.internal.simd.Twins;
import java.util.List;

/** The kernels of this module. */
public final class SortCatalog implements KernelCatalog {
    @Override
    public List<Twins<?>> kernels() {
        return List.of(
                IntSort.TWINS,
                LongSort.TWINS,
                IntArraySort.TWINS,
                LongArraySort.TWINS,
                FloatArraySort.TWINS,
                DoubleArraySort.TWINS,
                IntBlocks.TWINS,
                LongBlocks.TWINS,
                IntMerge0.TWINS,
                LongMerge0.TWINS,
                IntMerge4.TWINS,
                LongMerge4.TWINS,
                IntMerge8.TWINS,
                LongMerge8.TWINS,
                IntSearch.TWINS,
                LongSearch.TWINS,
                IntPack.TWINS,
                LongPack.TWINS);
    }
}

package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** Kernels for blocks of native keys whose length is a power of two, and which so have no ragged end. */
interface BlockKernel {
    static KernelDispatch<BlockKernel> of(int keyWidth) {
        return keyWidth == Integer.BYTES ? IntBlocks.DISPATCH : LongBlocks.DISPATCH;
    }

    /** Sorts each block of {@code size} keys from {@code from} up to {@code to}. It pays where a block fits in a vector. */
    void sortSmall(MemorySegment keys, long from, long to, int size);

    /**
     * Merges two neighbouring runs of {@code length} keys into the same place in {@code out}. Each end of the output
     * takes half of the keys, so neither runs past the end of a run, and the processor can overlap their steps.
     */
    void mergeHalves(MemorySegment keys, long first, long length, MemorySegment out);

    static void warmUp(BlockKernel kernel, WarmUpData data, int count) {
        kernel.mergeHalves(data.random, 0, MergeKernel.LARGEST_STEP << (count % 3), data.spare);
        kernel.sortSmall(data.random, 0, count & -16, 2 << (count % 4));
    }
}

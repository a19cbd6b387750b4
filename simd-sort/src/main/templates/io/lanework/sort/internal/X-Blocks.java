// #variants type=int,long
package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link BlockKernel} for $type$ keys. */
class $Type$Blocks implements BlockKernel {
    static final KernelDispatch<BlockKernel> DISPATCH = new KernelDispatch<>(
            "$type$ blocks",
            new $Type$Blocks(),
            () -> switch (Species.BITS) {
                case 512 -> new Vector$Type$Blocks512();
                case 256 -> new Vector$Type$Blocks256();
                default -> new Vector$Type$Blocks128();
            },
            BlockKernel::warmUp,
            CpuFeature.$TYPE$_SHUFFLES);

    private static final $Type$Sort SCALAR = new $Type$Sort();

    @Override
    public void sortSmall(MemorySegment keys, long from, long to, int size) {
        for (; from < to; from += size) {
            SCALAR.insertionSort(keys, from, from + size);
        }
    }

    @Override
    public void mergeHalves(MemorySegment keys, long first, long length, MemorySegment out) {
        $asNative(keys, out);
        long left = first;
        long leftLast = first + length - 1;
        for (long i = 0; i < length; i++) {
            $type$ low = $get(keys, left);
            $type$ otherLow = $get(keys, 2 * first + length + i - left);
            $set(out, first + i, Math.min(low, otherLow));
            left += low <= otherLow ? 1 : 0;
            $type$ high = $get(keys, leftLast);
            $type$ otherHigh = $get(keys, 2 * first + 3 * length - 2 - i - leftLast);
            $set(out, first + 2 * length - 1 - i, Math.max(high, otherHigh));
            leftLast -= high > otherHigh ? 1 : 0;
        }
    }
}

// #variants type=int,long
package io.lanework.hash.internal.function;

import java.lang.foreign.MemorySegment;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link Blend} of $type$s. */
class $Type$Blend implements Blend {
    static final KernelDispatch<Blend> DISPATCH = new KernelDispatch<>(
            "$type$ blend",
            new $Type$Blend(),
            () -> new Vector$Type$Blend(),
            Blend::warmUp,
            CpuFeature.$TYPE$_SHUFFLES);



    @Override
    public void replaceNulls(long[] present, int count, MemorySegment others, MemorySegment out, long at) {
        replaceFrom(0, present, count, others, out, at);
    }

    static void replaceFrom(int from, long[] present, int count, MemorySegment others, MemorySegment out, long at) {
        $asNative(others, out);
        for (int i = from; i < count; i = (i | 63) + 1) {
            for (long nulls = ~present[i >>> 6] >>> i; nulls != 0; nulls &= nulls - 1) {
                int row = i + Long.numberOfTrailingZeros(nulls);
                if (row >= count) {
                    return;
                }
                $set(out, at + row, $get(others, row));
            }
        }
    }
}

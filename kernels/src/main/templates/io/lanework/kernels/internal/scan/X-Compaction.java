// #variants type=int,long
package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link Compaction} of $type$s. */
class $Type$Compaction implements Compaction {
    static final KernelDispatch<Compaction> DISPATCH = new KernelDispatch<>(
            "$type$ compaction",
            new $Type$Compaction(),
            () -> new Vector$Type$Compaction(),
            Compaction::warmUp,
            CpuFeature.COMPRESS,
            CpuFeature.$TYPE$_SHUFFLES);

    @Override
    public long keep(MemorySegment values, long first, int count, long[] bits, MemorySegment out, long at, long end) {
        return keepFrom(0, values, first, count, bits, out, at);
    }

    final long keepFrom(
            int from, MemorySegment values, long first, int count, long[] bits, MemorySegment out, long at) {
        $standAlone();
        $asNative(values, out);
        for (int i = from; i < count; i = (i | 63) + 1) {
            for (long word = bits[i >>> 6] >>> i; word != 0; word &= word - 1) {
                $set(out, at, $get(values, first + i + Long.numberOfTrailingZeros(word)));
                at++;
            }
        }
        return at;
    }
}

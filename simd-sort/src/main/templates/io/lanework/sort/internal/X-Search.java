// #variants type=int,long
package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** The scalar {@link SearchKernel} for $type$ keys. */
class $Type$Search implements SearchKernel {
    static final KernelDispatch<SearchKernel> DISPATCH = new KernelDispatch<>(
            "$type$ search",
            new $Type$Search(),
            () -> new Vector$Type$Search(),
            (kernel, data, count) -> SearchKernel.warmUp(kernel, data, count, $bytes$),
            CpuFeature.$TYPE$_SHUFFLES);

    @Override
    public int countRepeats(MemorySegment keys, int from, int to) {
        $asNative(keys);
        int repeats = 0;
        for (int i = from; i < to; i++) {
            repeats += $get(keys, i) == $get(keys, i - 1) ? 1 : 0;
        }
        return repeats;
    }

    @Override
    public final int distinct(MemorySegment keys, int from, int to, int kept, MemorySegment starts) {
        $asNative(keys, starts);
        $type$ previous = $get(keys, from - 1);
        for (int i = from; i < to; i++) {
            $type$ key = $get(keys, i);
            $set(keys, kept, key);
            $setInt(starts, kept, i);
            kept += key != previous ? 1 : 0;
            previous = key;
        }
        return kept;
    }

    @Override
    public void find(RunCursor distinct, MemorySegment keys, long first, int count, int[] indexes) {
        findFrom(0, distinct, keys, first, count, indexes);
    }

    static void findFrom(int from, RunCursor distinct, MemorySegment keys, long first, int count, int[] indexes) {
        MemorySegment known = Segments.asNative(distinct.keys);
        $asNative(keys);
        long at = distinct.at;
        for (int i = from; i < count; i++) {
            $type$ key = $get(keys, first + i);
            while (at < distinct.end && $get(known, at) < key) {
                at++;
            }
            indexes[i] = at < distinct.end && $get(known, at) == key ? (int) at : -1;
        }
        distinct.at = at;
    }
}

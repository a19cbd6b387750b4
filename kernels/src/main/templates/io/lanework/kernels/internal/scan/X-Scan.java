// #variants type=int,long
package io.lanework.kernels.internal.scan;

import java.lang.foreign.MemorySegment;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link Scan} of $type$s. */
class $Type$Scan implements Scan {
    static final KernelDispatch<Scan> DISPATCH = new KernelDispatch<>(
            "$type$ scan", new $Type$Scan(), () -> new Vector$Type$Scan(), Scan::warmUp, CpuFeature.$TYPE$_SHUFFLES);

    // #for kind=inclusive,exclusive
    @Override
    public long $kind$(MemorySegment values, long first, int count, long carry, MemorySegment sums, long at) {
        $asNative(values, sums);
        $type$ sum = $narrow$carry;
        for (int i = 0; i < count; i++) {
            $type$ value = $get(values, first + i);
            // #if kind=inclusive
            $set(sums, at + i, sum + value);
            // #else
            $set(sums, at + i, sum);
            // #end
            sum += value;
        }
        return sum;
    }

    // #end


    @Override
    public void widen(MinMax range, MemorySegment values, long first, int count) {
        $asNative(values);
        long min = range.min;
        long max = range.max;
        for (int i = 0; i < count; i++) {
            $type$ value = $get(values, first + i);
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        range.min = min;
        range.max = max;
    }





    @Override
    public void sequence(long start, int count, MemorySegment out, long at) {
        $asNative(out);
        for (int i = 0; i < count; i++) {
            $set(out, at + i, $narrow$(start + i));
        }
    }


}

// #variants type=int,long
package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import java.lang.foreign.MemorySegment;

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
    public void replaceNulls(long[] present, int count, MemorySegment others, MemorySegment out, long at) {
        replaceFrom(0, present, count, others, out, at);
    }

    /** Starts at a multiple of 64. */
    static void replaceFrom(int from, long[] present, int count, MemorySegment others, MemorySegment out, long at) {
        $asNative(others, out);
        for (int i = from; i < count; i += Long.SIZE) {
            long nulls = ~present[i >>> 6] & Bitmap.lowBits(Math.min(Long.SIZE, count - i));
            for (; nulls != 0; nulls &= nulls - 1) {
                int row = i + Long.numberOfTrailingZeros(nulls);
                $set(out, at + row, $get(others, row));
            }
        }
    }
}

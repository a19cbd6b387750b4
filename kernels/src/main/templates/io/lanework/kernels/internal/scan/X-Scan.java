// #variants type=int,long
package io.lanework.kernels.internal.scan;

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
    public long sum(MemorySegment values, long first, int count) {
        $asNative(values);
        $type$ sum = 0;
        for (int i = 0; i < count; i++) {
            sum += $get(values, first + i);
        }
        return sum;
    }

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
    public void zeroNegatives(MemorySegment values, long first, int count, MemorySegment out, long[] bits) {
        zeroNegativesFrom(0, values, first, count, out, bits);
    }

    /** Starts at a multiple of 64. */
    static void zeroNegativesFrom(
            int from, MemorySegment values, long first, int count, MemorySegment out, long[] bits) {
        $asNative(values, out);
        for (int start = from; start < count; start += Long.SIZE) {
            long word = 0;
            for (int i = start, end = Math.min(start + Long.SIZE, count); i < end; i++) {
                $type$ value = $get(values, first + i);
                $type$ kept = ~value >> ($Box$.SIZE - 1);
                $set(out, i, value & kept);
                word |= (kept & 1L) << i;
            }
            bits[start >>> 6] = word;
        }
    }

    @Override
    public void sequence(long start, int count, MemorySegment out, long at) {
        $asNative(out);
        for (int i = 0; i < count; i++) {
            $set(out, at + i, $narrow$(start + i));
        }
    }

    @Override
    public final void gather(
            MemorySegment values, MemorySegment rows, long first, int count, MemorySegment out, long at) {
        $standAlone();
        $asNative(values, rows, out);
        for (int i = 0; i < count; i++) {
            $set(out, at + i, $get(values, $getInt(rows, first + i)));
        }
    }
}

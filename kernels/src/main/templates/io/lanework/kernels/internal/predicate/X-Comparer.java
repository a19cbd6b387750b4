// #variants type=int,long storage=segment,array
package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link Comparer} of $type$s in a {@code $Data$}. */
class $Kind$Comparer implements Comparer<$Data$> {
    static final KernelDispatch<Comparer<$Data$>> DISPATCH = new KernelDispatch<>(
            "$Kind$ comparison",
            new $Kind$Comparer(),
            () -> new Vector$Kind$Comparer(),
            (kernel, data, count) -> Comparer.warmUp(kernel, $warmUpData(data), count, data.longs(1)),
            CpuFeature.$TYPE$_SHUFFLES);

    @Override
    public void within($Data$ values, long first, int count, long low, long high, long[] bits) {
        withinFrom(0, values, first, count, low, high, bits);
    }

    /** Moving {@code low} to the least $type$ leaves one comparison to make. */
    static void withinFrom(int from, $Data$ values, long first, int count, long low, long high, long[] bits) {
        $asNative(values);
        $type$ shift = $Box$.MIN_VALUE - $narrow$low;
        $type$ limit = $narrow$high + shift;
        for (int start = from; start < count; start += Long.SIZE) {
            long word = 0;
            for (int i = start, end = Math.min(count, start + Long.SIZE); i < end; i++) {
                word |= ($get(values, first + i) + shift <= limit ? 1L : 0L) << i;
            }
            bits[start >>> 6] = word;
        }
    }

    // #for test=less,equal
    @Override
    public void $test$($Data$ a, long firstOfA, $Data$ b, long firstOfB, int count, long[] bits) {
        $test$From(0, a, firstOfA, b, firstOfB, count, bits);
    }

    static void $test$From(int from, $Data$ a, long firstOfA, $Data$ b, long firstOfB, int count, long[] bits) {
        $asNative(a, b);
        for (int start = from; start < count; start += Long.SIZE) {
            long word = 0;
            for (int i = start, end = Math.min(count, start + Long.SIZE); i < end; i++) {
                // #if test=less
                word |= ($get(a, firstOfA + i) < $get(b, firstOfB + i) ? 1L : 0L) << i;
                // #else
                word |= ($get(a, firstOfA + i) == $get(b, firstOfB + i) ? 1L : 0L) << i;
                // #end
            }
            bits[start >>> 6] = word;
        }
    }

    // #end
}

// #variants type=int,long storage=segment,array
package io.lanework.kernels.internal.scan;

import jdk.incubator.vector.VectorShuffle;

/** The vector {@link RangeKernel} of $type$s in a {@code $Data$}. */
final class Vector$Kind$Range extends $Kind$Range {
    private static final int LANES = $SPECIES$.length();

    // #for n=1,2,4,8
    private static final VectorShuffle<$Box$> ROTATE_$n$ = VectorShuffle.iota($SPECIES$, -$n$, 1, true);
    // #end

    @Override
    public void widen(MinMax range, $Data$ values, long first, int count) {
        if (count < LANES) {
            super.widen(range, values, first, count);
            return;
        }
        $standAlone();
        $asNative(values);
        $Vector$ min = $load(values, first + count - LANES);
        $Vector$ max = min;
        for (int i = 0, end = count & -LANES; i < end; i += LANES) {
            $Vector$ value = $load(values, first + i);
            min = $carried(min.min(value));
            max = $carried(max.max(value));
        }
        // AVX2 cannot reduce long lanes to a minimum, so fold them by rotating.
        // #for n=1,2,4,8
        if (LANES > $n$) {
            min = min.min(min.rearrange(ROTATE_$n$));
            max = max.max(max.rearrange(ROTATE_$n$));
        }
        // #end
        range.min = Math.min(range.min, min.lane(0));
        range.max = Math.max(range.max, max.lane(0));
    }
}

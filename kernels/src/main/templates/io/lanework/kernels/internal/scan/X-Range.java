// #variants type=int,long storage=segment,array
package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link RangeKernel} of $type$s in a {@code $Data$}. */
class $Kind$Range implements RangeKernel<$Data$> {
    static final KernelDispatch<RangeKernel<$Data$>> DISPATCH = new KernelDispatch<>(
            "$Kind$ range",
            new $Kind$Range(),
            () -> new Vector$Kind$Range(),
            (kernel, data, count) -> kernel.widen(new MinMax(), $warmUpData(data), 0, count),
            CpuFeature.$TYPE$_SHUFFLES);

    @Override
    public void widen(MinMax range, $Data$ values, long first, int count) {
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
}

// #variants rule=CanonicalFloats,CanonicalDoubles,CanonicalNans,WidenedInts
package io.lanework.hash.internal.input;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.key.FloatFormat;

/** A scalar {@link ValueRewrite}. */
class $rule$ implements ValueRewrite {
    // #if rule=CanonicalFloats
    private static final int WIDTH = Integer.BYTES;
    // #else
    private static final int WIDTH = Long.BYTES;
    // #end

    static final KernelDispatch<ValueRewrite> DISPATCH = new KernelDispatch<>(
            "$rule$",
            new $rule$(),
            () -> new Vector$rule$(),
            (kernel, data, count) -> kernel.apply(data.random, 0, 7 * count, data.spare),
            WIDTH == Integer.BYTES ? CpuFeature.INT_SHUFFLES : CpuFeature.LONG_SHUFFLES);

    @Override
    public final int width() {
        return WIDTH;
    }

    @Override
    public void apply(MemorySegment values, long first, int count, MemorySegment out) {
        applyFrom(0, values, first, count, out);
    }

    static void applyFrom(int from, MemorySegment values, long first, int count, MemorySegment out) {
        $asNative(values, out);
        for (int i = from; i < count; i++) {
            // #if rule=CanonicalFloats
            $setInt(out, i, (int) FloatFormat.FLOAT.canonical($getInt(values, first + i), false));
            // #end
            // #if rule=CanonicalDoubles
            $setLong(out, i, FloatFormat.DOUBLE.canonical($getLong(values, first + i), false));
            // #end
            // #if rule=CanonicalNans
            $setLong(out, i, FloatFormat.DOUBLE.canonical($getLong(values, first + i), true));
            // #end
            // #if rule=WidenedInts
            $setLong(out, i, $getInt(values, first + i));
            // #end
        }
    }
}

// #variants rule=CanonicalFloats,CanonicalDoubles,CanonicalNans,WidenedInts
package io.lanework.hash.internal.input;

import io.lanework.kernels.internal.simd.CpuFeature;
import io.lanework.kernels.internal.simd.KernelDispatch;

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

    // Adding zero changes only a negative zero.
    static void applyFrom(int from, MemorySegment values, long first, int count, MemorySegment out) {
        $asNative(values, out);
        for (int i = from; i < count; i++) {
            // #if rule=CanonicalFloats
            $setInt(out, i, Float.floatToIntBits(Float.intBitsToFloat($getInt(values, first + i)) + 0f));
            // #end
            // #if rule=CanonicalDoubles
            $setLong(out, i, Double.doubleToLongBits(Double.longBitsToDouble($getLong(values, first + i)) + 0d));
            // #end
            // #if rule=CanonicalNans
            $setLong(out, i, Double.doubleToLongBits(Double.longBitsToDouble($getLong(values, first + i))));
            // #end
            // #if rule=WidenedInts
            $setLong(out, i, $getInt(values, first + i));
            // #end
        }
    }
}

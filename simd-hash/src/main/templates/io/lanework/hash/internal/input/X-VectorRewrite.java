// #variants rule=CanonicalFloats,CanonicalDoubles,CanonicalNans,WidenedInts
package io.lanework.hash.internal.input;

import io.lanework.kernels.internal.key.FloatFormat;

/** A vector {@link ValueRewrite}. For floats it is the twin of {@link FloatFormat#canonical}. */
final class Vector$rule$ extends $rule$ {
    // #if rule=CanonicalFloats
    private static final int LANES = Species.INTS.length();
    // #else
    private static final int LANES = Species.LONGS.length();
    // #end

    @Override
    public void apply(MemorySegment values, long first, int count, MemorySegment out) {
        $asNative(values, out);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            // #if rule=CanonicalFloats
            IntVector bits = $loadInt(values, first + i);
            IntVector magnitude = bits.and(Integer.MAX_VALUE);
            bits = bits.blend((int) FloatFormat.FLOAT.nan(), magnitude.compare(VectorOperators.GT, (int)
                    FloatFormat.FLOAT.infinity()));
            $storeInt(out, i, bits.blend(0, magnitude.eq(0)));
            // #end
            // #if rule=CanonicalDoubles,CanonicalNans
            LongVector bits = $loadLong(values, first + i);
            LongVector magnitude = bits.and(Long.MAX_VALUE);
            bits = bits.blend(
                    FloatFormat.DOUBLE.nan(), magnitude.compare(VectorOperators.GT, FloatFormat.DOUBLE.infinity()));
            // #if rule=CanonicalDoubles
            bits = bits.blend(0, magnitude.eq(0));
            // #end
            $storeLong(out, i, bits);
            // #end
            // #if rule=WidenedInts
            $storeLong(out, i, $loadWideInt(values, first + i));
            // #end
        }
        applyFrom(i, values, first, count, out);
    }
}

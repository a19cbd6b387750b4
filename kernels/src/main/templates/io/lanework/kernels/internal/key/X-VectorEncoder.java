// #variants type=int,long storage=segment,array,floats
package io.lanework.kernels.internal.key;

import jdk.incubator.vector.VectorOperators;

/** The vector {@link Encoder} of $type$ lanes in a {@code $Data$}. */
final class Vector$Kind$Encoder extends $Kind$Encoder {
    private static final int LANES = $SPECIES$.length();

    @Override
    public int countWhileAbove($Data$ keys, long first, int count, KeyEncoding code, long bound) {
        $type$ magnitude = $narrow$code.magnitude();
        $type$ bias = $narrow$code.bias();
        $type$ flip = $narrow$code.flip();
        $asNative(keys);
        int i = 0;
        for (int end = count & -(2 * LANES); i < end; i += 2 * LANES) {
            // #for half=0,1
            $Vector$ key$half$ = $load(keys, first + i + $half$ * LANES);
            if (magnitude != 0) {
                $Vector$ sign = key$half$.lanewise(VectorOperators.ASHR, $Box$.SIZE - 1);
                key$half$ = $carried(key$half$
                        .lanewise(VectorOperators.XOR, sign.and(magnitude))
                        .sub(bias));
            }
            key$half$ = key$half$.lanewise(VectorOperators.XOR, flip);
            // #end
            if (key0.min(key1).compare(VectorOperators.LE, $narrow$bound).anyTrue()) {
                break;
            }
        }
        return i + super.countWhileAbove(keys, first + i, count - i, code, bound);
    }
}

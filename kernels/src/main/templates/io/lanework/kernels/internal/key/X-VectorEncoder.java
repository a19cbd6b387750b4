// #variants type=int,long storage=segment,array,floats
package io.lanework.kernels.internal.key;

/** The vector {@link Encoder} of $type$ lanes in a {@code $Data$}. */
final class Vector$Kind$Encoder extends $Kind$Encoder {
    private static final int LANES = $SPECIES$.length();

    static {
        $define(
                foldSign,
                key,
                magnitude,
                key.lanewise(
                        VectorOperators.XOR,
                        key.lanewise(VectorOperators.ASHR, $Box$.SIZE - 1).and(magnitude)));
    }

    // #for way=encode,decode
    @Override
    public void $way$($Data$ keys, long first, int count, KeyEncoding code) {
        $type$ magnitude = $narrow$code.magnitude();
        $type$ bias = $narrow$code.bias();
        $type$ flip = $narrow$code.flip();
        $asNative(keys);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            $Vector$ key = $load(keys, first + i);
            // #if way=decode
            key = key.lanewise(VectorOperators.XOR, flip).add(bias);
            // #end
            key = $foldSign(key, magnitude);
            // #if way=encode
            key = key.sub(bias).lanewise(VectorOperators.XOR, flip);
            // #end
            $store(keys, first + i, key);
        }
        super.$way$(keys, first + i, count - i, code);
    }

    // #end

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
                key$half$ = $carried($foldSign(key$half$, magnitude).sub(bias));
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

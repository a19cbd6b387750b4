// #variants type=int,long storage=segment,array,floats
package io.lanework.kernels.internal.scan;

/** The vector {@link Encoder} of $type$ lanes in a {@code $Data$}. */
final class Vector$Kind$Encoder extends $Kind$Encoder {
    private static final int LANES = $SPECIES$.length();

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
            key = key.lanewise(
                    VectorOperators.XOR,
                    key.lanewise(VectorOperators.ASHR, $Box$.SIZE - 1).and(magnitude));
            // #if way=encode
            key = key.sub(bias).lanewise(VectorOperators.XOR, flip);
            // #end
            $store(keys, first + i, key);
        }
        super.$way$(keys, first + i, count - i, code);
    }

    // #end
}

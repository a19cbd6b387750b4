// #variants type=int,long storage=segment,array,floats
package io.lanework.kernels.internal.key;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link Encoder} of $type$ lanes in a {@code $Data$}. */
public class $Kind$Encoder implements Encoder<$Data$> {
    private static final KeyEncoding OF_FLOATS = new KeyEncoding($Box$.MAX_VALUE, 1, 0);

    public static final KernelDispatch<Encoder<$Data$>> DISPATCH = new KernelDispatch<>(
            "$Kind$ encoder", new $Kind$Encoder(), () -> new Vector$Kind$Encoder(), (kernel, data, count) -> {
                $Data$ keys = $warmUpData(data);
                kernel.countWhileAbove(keys, 0, 2 * count, KeyEncoding.NONE, $Box$.MIN_VALUE);
                kernel.countWhileAbove(keys, 0, count, OF_FLOATS, count % 2 == 0 ? 0 : $Box$.MIN_VALUE);
            });

    // #for way=encode,decode
    /** As {@link KeyEncoding#$way$}, in $type$s, which C2 vectorizes. */
    @Override
    public final void $way$($Data$ keys, long first, int count, KeyEncoding code) {
        $type$ magnitude = $narrow$code.magnitude();
        $type$ bias = $narrow$code.bias();
        $type$ flip = $narrow$code.flip();
        $asNative(keys);
        for (int i = 0; i < count; i++) {
            // #if way=encode
            $type$ key = $get(keys, first + i);
            $set(keys, first + i, ((key ^ (Bits.maskIfNegative(key) & magnitude)) - bias) ^ flip);
            // #else
            $type$ key = ($get(keys, first + i) ^ flip) + bias;
            $set(keys, first + i, key ^ (Bits.maskIfNegative(key) & magnitude));
            // #end
        }
    }
    // #end

    @Override
    public int countWhileAbove($Data$ keys, long first, int count, KeyEncoding code, long bound) {
        $asNative(keys);
        int i = 0;
        while (i != count && $narrow$code.encode($get(keys, first + i)) > bound) {
            i++;
        }
        return i;
    }
}

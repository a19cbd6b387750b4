// #variants type=int,long storage=segment,array,floats
package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.simd.KernelDispatch;

/** The scalar {@link Encoder} of $type$ lanes in a {@code $Data$}. */
public class $Kind$Encoder implements Encoder<$Data$> {
    public static final KernelDispatch<Encoder<$Data$>> DISPATCH = new KernelDispatch<>(
            "$Kind$ encoder", new $Kind$Encoder(), () -> new Vector$Kind$Encoder(), (kernel, data, count) -> {
                $Data$ keys = $warmUpData(data);
                kernel.encode(keys, 0, count, KeyEncoding.NONE);
                kernel.decode(keys, 0, count, KeyEncoding.NONE);
            });

    @Override
    public void encode($Data$ keys, long first, int count, KeyEncoding code) {
        $asNative(keys);
        for (int i = 0; i < count; i++) {
            $set(keys, first + i, $narrow$code.encode($get(keys, first + i)));
        }
    }

    @Override
    public void decode($Data$ keys, long first, int count, KeyEncoding code) {
        $asNative(keys);
        for (int i = 0; i < count; i++) {
            $set(keys, first + i, $narrow$code.decode($get(keys, first + i), $bytes$));
        }
    }
}

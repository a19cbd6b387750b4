// #variants type=long
package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** Welford's update of the {@link Moments} of each row's group. The arguments are as for {@link GroupLoops}. */
final class WelfordLoops {
    private WelfordLoops() {}

    // #for columns=1,2
    static void addRowsOf$columns$(
            // #for c<$columns$
            double[] values$c$,
            // #end
            int[] groups,
            int count,
            MemorySegment slots,
            long origin,
            long stride) {
        $standAlone();
        $asNative(slots);
        for (int i = 0; i < count; i++) {
            long at = origin + groups[i] * stride;
            double before = NativeMemory.getDouble(slots, at + 8 * Moments.COUNT);
            double share = 1 / (before + 1);
            double weight = share * before;
            // #for c<$columns$
            long at$c$ = at + 8 * (Moments.X + $c$ * (Moments.Y - Moments.X));
            double value$c$ = values$c$[i];
            if (before == 0) {
                slots.set(Segments.DOUBLE, at$c$ + 8 * Moments.ORIGIN, value$c$);
            }
            double mean$c$ = NativeMemory.getDouble(slots, at$c$ + 8 * Moments.MEAN);
            double squares$c$ = NativeMemory.getDouble(slots, at$c$ + 8 * Moments.SQUARES);
            double d$c$ = (value$c$ - NativeMemory.getDouble(slots, at$c$ + 8 * Moments.ORIGIN)) - mean$c$;
            NativeMemory.setDouble(slots, at$c$ + 8 * Moments.MEAN, mean$c$ + share * d$c$);
            NativeMemory.setDouble(slots, at$c$ + 8 * Moments.SQUARES, squares$c$ + weight * d$c$ * d$c$);
            // #end
            // #if columns=2
            double products = NativeMemory.getDouble(slots, at + 8 * Moments.PRODUCTS);
            NativeMemory.setDouble(slots, at + 8 * Moments.PRODUCTS, products + weight * d0 * d1);
            // #end
            NativeMemory.setDouble(slots, at + 8 * Moments.COUNT, before + 1);
        }
    }

    // #end
}

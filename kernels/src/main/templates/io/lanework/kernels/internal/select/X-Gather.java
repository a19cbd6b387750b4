// #variants type=int,long storage=segment,array,floats
package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
/** The {@link Gather} from a {@code $Data$}. */
final class $Kind$Gather implements Gather {
    private final $Data$ values;
    private final long base;

    $Kind$Gather($Data$ values, long base) {
        this.values = values;
        this.base = base;
    }

    @Override
    public void gather(MemorySegment rows, long first, int count, MemorySegment out, long at) {
        $standAlone();
        $Data$ in = values;
        $asNative(in);
        rows = Segments.asNative(rows);
        out = Segments.asNative(out);
        for (int i = 0; i < count; i++) {
            $set$Type$(out, at + i, $get(in, base + $getInt(rows, first + i)));
        }
    }
}

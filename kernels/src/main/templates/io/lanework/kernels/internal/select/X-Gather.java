// #variants type=int,long storage=segment,array,floats
package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** The {@link Gather} from a {@code $Data$}. */
final class $Kind$Gather implements Gather {
    private final $Data$ values;
    // #if storage=array,floats
    private final long base;
    // #end

    // #if storage=segment
    $Kind$Gather($Data$ values) {
        this.values = values;
    }
    // #else
    $Kind$Gather($Data$ values, long base) {
        this.values = values;
        this.base = base;
    }
    // #end

    @Override
    public void gather(MemorySegment rows, long first, int count, MemorySegment out, long at) {
        $standAlone();
        $Data$ in = values;
        $asNative(in);
        rows = Segments.asNative(rows);
        out = Segments.asNative(out);
        for (int i = 0; i < count; i++) {
            // #if storage=segment
            long row = Integer.toUnsignedLong($getInt(rows, first + i)); // saves the check for a negative offset
            // #else
            long row = base + $getInt(rows, first + i);
            // #end
            $set$Type$(out, at + i, $get(in, row));
        }
    }
}

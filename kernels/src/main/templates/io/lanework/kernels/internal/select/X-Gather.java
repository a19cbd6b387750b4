// #variants type=int,long storage=segment,array,floats
package io.lanework.kernels.internal.select;

/** The {@link Gather} of $type$ lanes from a {@code $Data$}. */
final class $Kind$Gather implements Gather {
    private final $Data$ values;

    // #if storage=segment
    $Kind$Gather($Data$ values) {
        this.values = values;
    }
    // #else
    private final long base;

    $Kind$Gather($Data$ values, long base) {
        this.values = values;
        this.base = base;
    }
    // #end

    @Override
    public void gather(MemorySegment rows, long first, int count, MemorySegment out, long at) {
        $Data$ from = values;
        $pin(from);
        rows = Segments.pin(rows);
        out = Segments.pin(out);
        for (int i = 0; i < count; i++) {
            int row = $getInt(rows, first + i);
            row &= ~(row >> 31); // Math.max may become a branch, which an outer join's ids would mispredict
            // #if storage=segment
            $set$Type$(out, at + i, $get(from, row));
            // #else
            $set$Type$(out, at + i, $get(from, base + row));
            // #end
        }
    }
}

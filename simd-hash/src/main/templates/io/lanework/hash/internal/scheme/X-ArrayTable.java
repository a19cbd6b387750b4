// #variants type=int,long
package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.Bits;
import io.lanework.kernels.internal.Unchecked;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** A handle on a {@link ArrayFormat} of $type$ keys. It has no vector twin, since all it does is gather and scatter. */
final class $Type$ArrayTable implements TableHandle {
    private static final int EMPTY = -1;
    private static final VarHandle SLOT =
            ValueLayout.JAVA_INT.withOrder(Segments.ORDER).varHandle();

    private final long least;
    private final long mask;
    private final long slots;
    private TableMemory layout = TableMemory.NONE;

    $Type$ArrayTable(ArrayFormat array) {
        least = array.least();
        mask = (1L << array.indexBits()) - 1;
        slots = array.slots();
    }

    @Override
    public void use(TableMemory table) {
        layout = table;
    }

    // #for name=insert,insertShared
    @Override
    public int $name$(MemorySegment keys, long first, int count, int[] values) {
        $standAlone();
        MemorySegment table = layout.memory;
        $asNative(table, keys);
        long base = Unchecked.base(table, (slots + 1) * Integer.BYTES, layout.isOwn);
        if (count > 0) {
            layout.firstKey = least + (($get(keys, first) - least) & ~mask);
        }
        int added = 0;
        for (int i = 0; i < count; i++) {
            long slot = Math.min(($get(keys, first + i) - least) & mask, slots);
            int present = Unchecked.getInt(table, base, slot * Integer.BYTES);
            // #if name=insert
            values[i] = (present & ~Bits.maskIfNegative(present)) | (values[i] & Bits.maskIfNegative(present));
            Unchecked.setInt(table, base, slot * Integer.BYTES, values[i]);
            // #else
            if (present == EMPTY) {
                present = (int) SLOT.compareAndExchange(table, slot * Integer.BYTES, EMPTY, values[i]);
            }
            values[i] = present == EMPTY ? values[i] : present;
            // #end
            added += Bits.oneIfNegative(present);
        }
        return added;
    }
    // #end

    @Override
    public boolean find(MemorySegment keys, long first, int count, int[] values) {
        $standAlone();
        MemorySegment table = layout.memory;
        $asNative(table, keys);
        long base = Unchecked.base(table, (slots + 1) * Integer.BYTES, layout.isOwn);
        // With their sign bits flipped, a signed minimum does for unsigned numbers. Scaling the slot drops that bit again.
        long origin = layout.firstKey ^ Long.MIN_VALUE;
        long beyond = slots ^ Long.MIN_VALUE;
        int all = 0;
        for (int i = 0; i < count; i++) {
            long slot = Math.min($get(keys, first + i) - origin, beyond);
            values[i] = Unchecked.getInt(table, base, slot * Integer.BYTES);
            all |= values[i];
        }
        return all >= 0;
    }
}

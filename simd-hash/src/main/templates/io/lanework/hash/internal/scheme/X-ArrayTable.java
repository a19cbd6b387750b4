// #variants type=int,long
package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.Bits;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** A handle on a {@link ArrayFormat} of $type$ keys. It has no vector twin, since all it does is gather and scatter. */
final class $Type$ArrayTable implements TableHandle {
    private static final int EMPTY = -1;
    private static final VarHandle SLOT =
            ValueLayout.JAVA_INT.withOrder(Segments.ORDER).varHandle();

    private final long least;
    private final long lastInRange;
    private final long mask;
    private final long slots;
    private MemorySegment memory = MemorySegment.NULL;

    $Type$ArrayTable(ArrayFormat array) {
        least = array.least();
        lastInRange = array.span() - 1;
        mask = (1L << array.indexBits()) - 1;
        slots = array.slots();
    }

    @Override
    public void use(TableMemory table) {
        memory = table.memory;
    }

    // #for name=insert,insertShared
    @Override
    public int $name$(MemorySegment keys, long first, int count, int[] values) {
        MemorySegment table = memory;
        $asNative(table, keys);
        int added = 0;
        for (int i = 0; i < count; i++) {
            long slot = ($get(keys, first + i) - least) & mask;
            int present = $getInt(table, slot);
            // #if name=insert
            values[i] = (present & ~Bits.maskIfNegative(present)) | (values[i] & Bits.maskIfNegative(present));
            $setInt(table, slot, values[i]);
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
        MemorySegment table = memory;
        $asNative(table, keys);
        long base = least;
        long last = lastInRange;
        long low = mask;
        long beyond = slots;
        int all = 0;
        for (int i = 0; i < count; i++) {
            long slot = $get(keys, first + i) - base;
            long outside = Bits.maskIfNegative(slot | (last - slot));
            int value = $getInt(table, (slot & low & ~outside) | (beyond & outside));
            values[i] = value;
            all |= value;
        }
        return all >= 0;
    }
}

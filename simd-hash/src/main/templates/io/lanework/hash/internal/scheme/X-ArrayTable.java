// #variants type=int,long
package io.lanework.hash.internal.scheme;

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

    @Override
    public int insert(MemorySegment keys, long first, int count, int[] values) {
        MemorySegment table = memory;
        $asNative(table, keys);
        int added = 0;
        for (int i = 0; i < count; i++) {
            long slot = $get(keys, first + i) - least & mask;
            int present = $getInt(table, slot);
            values[i] = present & ~(present >> 31) | values[i] & present >> 31;
            $setInt(table, slot, values[i]);
            added += present >>> 31;
        }
        return added;
    }

    @Override
    public int insertShared(MemorySegment keys, long first, int count, int[] values) {
        MemorySegment table = memory;
        $asNative(table, keys);
        int added = 0;
        for (int i = 0; i < count; i++) {
            long slot = $get(keys, first + i) - least & mask;
            int present = $getInt(table, slot);
            if (present == EMPTY) {
                present = (int) SLOT.compareAndExchange(table, slot * Integer.BYTES, EMPTY, values[i]);
            }
            values[i] = present == EMPTY ? values[i] : present;
            added += present >>> 31;
        }
        return added;
    }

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
            long outside = (slot | last - slot) >> 63;
            int value = $getInt(table, slot & low & ~outside | beyond & outside);
            values[i] = value;
            all |= value;
        }
        return all >= 0;
    }
}

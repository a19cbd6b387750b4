// #variants type=int,long
package io.lanework.hash.internal.scheme;

import io.lanework.hash.internal.Mixer;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Unchecked;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * A handle on a {@link ArrayFormat} of $type$ keys. It first turns a batch of keys into slots, so that the loop which waits for the
 * cache is short.
 */
final class $Type$ArrayTable implements TableHandle {
    private static final int EMPTY = -1;
    private static final int CACHED_BYTES = 1 << 20;
    private static final VarHandle SLOT =
            ValueLayout.JAVA_INT.withOrder(Segments.ORDER).varHandle();

    private final long least;
    private final long mask;
    private final int slots;
    private int[] homes = {};
    private TableMemory layout = TableMemory.NONE;

    $Type$ArrayTable(ArrayFormat array) {
        least = array.least();
        mask = (1L << array.indexBits()) - 1;
        slots = Math.toIntExact(array.slots());
    }

    @Override
    public void use(TableMemory table) {
        layout = table;
    }

    private long base() {
        return Unchecked.base(layout.memory, (slots + 1L) * Integer.BYTES, layout.isOwn);
    }

    private int[] findHomes(MemorySegment keys, long first, int count) {
        homes = homes.length < count ? new int[Segments.roomFor(count)] : homes;
        if (count > 0) {
            layout.firstKey = least + ((Segments.get(keys, $bytes$, first) - least) & ~mask);
        }
        Mixer.of($bytes$).pick(count).distances(keys, first, count, layout.firstKey, slots, homes);
        return homes;
    }

    @Override
    public int insert(MemorySegment keys, long first, int count, int[] values) {
        return layout.isShared() ? insertShared(keys, first, count, values) : insertAlone(keys, first, count, values);
    }

    // #for name=insertAlone,insertShared
    private int $name$(MemorySegment keys, long first, int count, int[] values) {
        $standAlone();
        int[] slotOf = findHomes(keys, first, count);
        MemorySegment table = Segments.asNative(layout.memory);
        // #if name=insertShared
        // An atomic instruction waits for its own cache miss, and keeps later ones from starting.
        Prefetch.slots(table, slotOf, table.byteSize() > CACHED_BYTES ? count : 0, Integer.BYTES, 0);
        // #end
        long base = base();
        int added = 0;
        for (int i = 0; i < count; i++) {
            long at = Integer.toUnsignedLong(slotOf[i]) * Integer.BYTES;
            int present = Unchecked.getInt(table, base, at);
            if (present == EMPTY) {
                // #if name=insertAlone
                Unchecked.setInt(table, base, at, values[i]);
                // #else
                present = (int) SLOT.compareAndExchange(table, at, EMPTY, values[i]);
                // #end
            }
            if (present
                    != EMPTY) { // on Intel's cores, a store to L1 between two that miss it keeps them from overlapping
                values[i] = present;
            }
            added += Bits.oneIfNegative(present);
        }
        return added;
    }

    // #end
    @Override
    public boolean find(MemorySegment keys, long first, int count, int[] values) {
        $standAlone();
        Mixer.of($bytes$).pick(count).distances(keys, first, count, layout.firstKey, slots, values);
        MemorySegment table = Segments.asNative(layout.memory);
        long base = base();
        int all = 0;
        for (int i = 0; i < count; i++) {
            values[i] = Unchecked.getInt(table, base, Integer.toUnsignedLong(values[i]) * Integer.BYTES);
            all |= values[i];
        }
        return all >= 0;
    }
}

package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Prefetch;
import java.lang.foreign.MemorySegment;

/**
 * Open addressing with one key a slot. A key lies fewer than {@link #REACH} slots after its home, and each stripe ends in
 * that many spare ones, so that nothing wraps round. A vector compares the first few slots at once, and finds most keys.
 *
 * <pre>
 * slot:  key | value | an int for the scheme's own use
 * </pre>
 */
abstract class SlotTable extends StripedTable {
    static final int REACH = Integer.SIZE;

    private static final int SLOTS_PER_KEY = 2;
    private static final int MAX_STRIPE_BITS = 11;

    private final int slotBytes;

    SlotTable(int keyWidth, Operation operation) {
        super(keyWidth, operation);
        slotBytes = keyWidth + 2 * Integer.BYTES;
    }

    /** Stripes of fewer slots would be mostly spare ones. */
    private static int stripeBits(long keys) {
        return Math.max(8, stripeBits(SLOTS_PER_KEY * keys, MAX_STRIPE_BITS));
    }

    static long bytesFor(long keys, int keyWidth) {
        int bits = stripeBits(keys);
        return stripes(SLOTS_PER_KEY * keys, bits) * ((1L << bits) + REACH) * (keyWidth + 2 * Integer.BYTES);
    }

    @Override
    public final void use(TableMemory layout) {
        int bits = stripeBits(layout.capacity);
        use(layout, stripes(SLOTS_PER_KEY * layout.capacity, bits), bits);
    }

    /** Returns the value of a key, or a negative number. */
    abstract int findOne(long key, int home);

    /** Inserts the key of {@code values[index]} as {@link #insert} does. */
    abstract int insertOne(long key, int home, int[] values, int index);

    @Override
    public final boolean find(MemorySegment keys, long first, int count, int[] values) {
        locate(keys, first, count);
        SlotKernel.of(keyWidth).pick(count).findNearHome(table.memory, keys, first, count, homes, values);
        for (int i = 0; i < count; i++) {
            if (values[i] < 0) {
                values[i] = findOne(keyAt(keys, (first + i) * keyWidth), homes[i]);
            }
        }
        return Bits.areNonNegative(values, count);
    }

    @Override
    final int insertAlone(MemorySegment keys, long first, int count, int[] values) {
        locate(keys, first, count);
        int added = 0;
        for (int i = 0; i < count; i++) {
            int more = insertOne(keyAt(keys, (first + i) * keyWidth), homes[i], values, i);
            if (more == FULL) {
                return FULL;
            }
            added += more;
        }
        return added;
    }

    /** Finds the slot of each home, and fetches it. */
    private void locate(MemorySegment keys, long first, int count) {
        findHomes(keys, first, count);
        for (int i = 0, bits = stripeBits; i < count; i++) {
            homes[i] += (homes[i] >>> bits) * REACH;
        }
        if (exceedsCache()) {
            Prefetch.slots(table.memory, homes, count, slotBytes, 0);
            Prefetch.slots(table.memory, homes, count, slotBytes, 4 * slotBytes - 1);
        }
    }

    /** The first slot of the next stripe. */
    final int endOfStripe(int slot) {
        int length = (1 << stripeBits) + REACH;
        return slot - slot % length + length;
    }

    final long key(int slot) {
        return keyAt(table.memory, (long) slot * slotBytes);
    }

    /** Negative in an empty slot. */
    final int value(int slot) {
        return intAt(table.memory, (long) slot * slotBytes + keyWidth);
    }

    /** -1 until it is set. */
    final int note(int slot) {
        return intAt(table.memory, (long) slot * slotBytes + keyWidth + Integer.BYTES);
    }

    final void put(int slot, long key, int value) {
        setKey(table.memory, (long) slot * slotBytes, key);
        setInt(table.memory, (long) slot * slotBytes + keyWidth, value);
    }

    final void setNote(int slot, int note) {
        setInt(table.memory, (long) slot * slotBytes + keyWidth + Integer.BYTES, note);
    }
}

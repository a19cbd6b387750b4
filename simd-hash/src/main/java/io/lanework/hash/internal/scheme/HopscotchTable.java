package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;

/**
 * Hopscotch hashing: a home notes, as an inverted bitmap, which slots of its neighbourhood hold its keys. If the nearest
 * free slot lies beyond, keys hop forward into it, each within its own neighbourhood, until it is near enough.
 */
final class HopscotchTable extends SlotTable {
    HopscotchTable(int keyWidth, Operation operation) {
        super(keyWidth, operation);
    }

    @Override
    int findOne(long key, int home) {
        for (int own = ~note(home); own != 0; own &= own - 1) {
            int slot = home + Integer.numberOfTrailingZeros(own);
            if (key(slot) == key) {
                return value(slot);
            }
        }
        return -1;
    }

    @Override
    int insertOne(long key, int home, int[] values, int index) {
        // No slot is free between a home and its keys, so one walk finds either the key or the nearest free slot.
        int free = home;
        for (; free < home + REACH && value(free) >= 0; free++) {
            if (key(free) == key) {
                values[index] = value(free);
                return 0;
            }
        }
        if (free == home + REACH) {
            free = makeRoom(home);
            if (free < 0) {
                return FULL;
            }
        }
        put(free, key, values[index]);
        setNote(home, note(home) ^ (1 << (free - home)));
        return 1;
    }

    /** Frees a slot of a full neighbourhood and returns it, or -1 if no key can hop. */
    private int makeRoom(int home) {
        int end = endOfStripe(home);
        int free = home + REACH;
        while (free < end && value(free) >= 0) {
            free++;
        }
        if (free == end) {
            return -1;
        }
        while (free >= home + REACH) {
            free = hopInto(free);
        }
        return free;
    }

    /** Moves an earlier key into a free slot, and returns the slot that it left, or -1. */
    private int hopInto(int free) {
        for (int home = free - REACH + 1; home < free; home++) {
            int slot = home + Integer.numberOfTrailingZeros(~note(home));
            if (slot < free) {
                put(free, key(slot), value(slot));
                setNote(home, note(home) ^ (1 << (slot - home)) ^ (1 << (free - home)));
                return slot;
            }
        }
        return -1;
    }
}

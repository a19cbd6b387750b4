package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;

/**
 * Robin Hood hashing: a slot notes how far its key is from home. A new key takes the place of the first that is nearer to
 * its own, which moves on in turn; and there a search can stop.
 */
final class RobinHoodTable extends SlotTable {
    RobinHoodTable(int keyWidth, Operation operation) {
        super(keyWidth, operation);
    }

    @Override
    int findOne(long key, int home) {
        for (int slot = home; note(slot) >= slot - home; slot++) {
            if (key(slot) == key) {
                return value(slot);
            }
        }
        return -1;
    }

    @Override
    int insertOne(long key, int home, int[] values, int index) {
        int value = values[index];
        for (int slot = home, distance = 0; distance < REACH; slot++, distance++) {
            int theirDistance = note(slot);
            if (theirDistance < 0) {
                put(slot, key, value);
                setNote(slot, distance);
                return 1;
            }
            long theirKey = key(slot);
            int theirValue = value(slot);
            if (theirKey == key) {
                values[index] = theirValue;
                return 0;
            }
            if (theirDistance < distance) {
                put(slot, key, value);
                setNote(slot, distance);
                key = theirKey;
                value = theirValue;
                distance = theirDistance;
            }
        }
        return FULL;
    }
}

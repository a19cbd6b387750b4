package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import java.lang.foreign.MemorySegment;

/**
 * Cuckoo hashing: a key lies in one of two buckets, and in the second only if the first is full. If both are, it evicts
 * another key to that one's other bucket, and so on. Either bucket follows from the other and the key.
 */
final class CuckooTable extends BucketTable {
    private static final int MAX_STRIPE_BITS = 8;

    /** A walk this long is going round in a cycle. */
    private static final int MAX_EVICTIONS = 200;

    private final int slots;
    private final int firstValue;
    private int random;

    CuckooTable(int keyWidth, Operation operation) {
        super(keyWidth, operation);
        slots = BucketKernel.slots(keyWidth);
        firstValue = BucketKernel.STATE - slots * Integer.BYTES;
    }

    /** At two thirds full, nine keys in ten lie in their first bucket. */
    private static long wantedBuckets(long keys, int keyWidth) {
        return keys * 3 / 2 / BucketKernel.slots(keyWidth);
    }

    static long bytesFor(long keys, int keyWidth) {
        int bits = stripeBits(wantedBuckets(keys, keyWidth), MAX_STRIPE_BITS);
        return ((long) stripes(wantedBuckets(keys, keyWidth), bits) << bits) * BucketKernel.BYTES;
    }

    @Override
    public void use(TableMemory layout) {
        long wanted = wantedBuckets(layout.capacity, keyWidth);
        int bits = stripeBits(wanted, MAX_STRIPE_BITS);
        use(layout, stripes(wanted, bits), bits);
        buckets = layout.memory;
    }

    private int other(int bucket, long key) {
        return bucket ^ ((int) Bits.top(rehash(key, table.seed), stripeBits) | 1);
    }

    @Override
    public boolean find(MemorySegment keys, long first, int count, int[] values) {
        findHomes(keys, first, count);
        fetch(homes, count).findAtHome(buckets, keys, first, count, homes, values);
        if (further.selectAtMost(values, count, fullState)) {
            aimAtSecond(keys, first, values);
            findFurther(values);
        }
        return Bits.areNonNegative(values, count);
    }

    private void aimAtSecond(MemorySegment keys, long first, int[] values) {
        further.gather(keys, first, values);
        for (int i = 0; i < further.size; i++) {
            further.homes[i] = other(homes[further.placeOf(i)], keyAt(further.keys, (long) i * keyWidth));
        }
    }

    @Override
    int insertAlone(MemorySegment keys, long first, int count, int[] values) {
        findHomes(keys, first, count);
        int added = fetch(homes, count).place(buckets, keys, first, count, homes, values, states);
        if (further.selectAtMost(states, count, fullState)) {
            aimAtSecond(keys, first, values);
            added += placeFurther();
            for (int i = 0; i < further.size; i++) {
                int more = furtherStates[i] <= fullState ? force(i) : 0;
                if (more == FULL) {
                    return FULL;
                }
                added += more;
            }
            further.scatter(values);
        }
        return added;
    }

    /** Inserts a key whose buckets are both full, unless a copy earlier in the batch has forced its way in. */
    private int force(int index) {
        long key = keyAt(further.keys, (long) index * keyWidth);
        int bucket = further.homes[index];
        int present = valueIn(bucket, key) & valueIn(other(bucket, key), key);
        if (present >= 0) {
            further.values[index] = present;
            return 0;
        }
        int value = further.values[index];
        for (int evictions = 0; evictions < MAX_EVICTIONS; evictions++) {
            int taken = ~intAt(buckets, stateOffset(bucket));
            random = random * 0x2C9277B5 + 1;
            int slot = taken < slots ? taken : ((random >>> 16) * slots) >>> 16;
            long evictedKey = keyAt(buckets, keyOffset(bucket, slot));
            int evictedValue = intAt(buckets, valueOffset(bucket, slot));
            setKey(buckets, keyOffset(bucket, slot), key);
            setInt(buckets, valueOffset(bucket, slot), value);
            if (taken < slots) {
                setInt(buckets, stateOffset(bucket), ~(taken + 1));
                return 1;
            }
            key = evictedKey;
            value = evictedValue;
            bucket = other(bucket, key);
        }
        return FULL;
    }

    /** Returns the value of a key in a full bucket, or -1. */
    private int valueIn(int bucket, long key) {
        for (int slot = 0; slot < slots; slot++) {
            if (keyAt(buckets, keyOffset(bucket, slot)) == key) {
                return intAt(buckets, valueOffset(bucket, slot));
            }
        }
        return -1;
    }

    private long keyOffset(int bucket, long slot) {
        return (long) bucket * BucketKernel.BYTES + slot * keyWidth;
    }

    private long valueOffset(int bucket, long slot) {
        return (long) bucket * BucketKernel.BYTES + firstValue + slot * Integer.BYTES;
    }
}

package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.jit.Bits;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Some longs in a cuckoo table. Each lies in one of two slots, so that a search has no branch, whatever their number. */
final class LongSet {
    /** An insert that moves more keys than this has run into a cycle. */
    private static final int MAX_MOVES = 100;

    private final long[] keys;
    private final int[] indexes;
    private final int shift;
    private final long firstMultiplier;
    private final long secondMultiplier;

    /** Free slots repeat the first key, so that no value is reserved. */
    private LongSet(long firstKey, int bits, SplittableRandom random) {
        keys = new long[1 << bits];
        indexes = new int[1 << bits];
        Arrays.fill(keys, firstKey);
        shift = Long.SIZE - bits;
        firstMultiplier = random.nextLong() | 1;
        secondMultiplier = random.nextLong() | 1;
    }

    /** Takes at least one key. They may repeat. */
    static LongSet of(long[] keys) {
        Arguments.inRange("the number of constants", keys.length, 1, 1 << 27);
        SplittableRandom random = new SplittableRandom();
        for (int attempt = 0; ; attempt++) {
            LongSet set = new LongSet(keys[0], Math.min(30, Bitmap.bitsFor(3L * keys.length) + attempt / 8), random);
            int added = 1;
            while (added < keys.length && set.add(keys[added], added)) {
                added++;
            }
            if (added == keys.length) {
                return set;
            }
        }
    }

    private boolean add(long key, int index) {
        if (keys[firstSlot(key)] == key || keys[secondSlot(key)] == key) {
            return true;
        }
        int slot = firstSlot(key);
        for (int moves = 0; moves < MAX_MOVES; moves++) {
            long evicted = keys[slot];
            int evictedIndex = indexes[slot];
            keys[slot] = key;
            indexes[slot] = index;
            if (evictedIndex == 0 && (keys[firstSlot(evicted)] == evicted || keys[secondSlot(evicted)] == evicted)) {
                return true; // the slot was free
            }
            key = evicted;
            index = evictedIndex;
            slot = slot == firstSlot(key) ? secondSlot(key) : firstSlot(key);
        }
        return false;
    }

    private int firstSlot(long key) {
        return (int) ((key * firstMultiplier) >>> shift);
    }

    private int secondSlot(long key) {
        return (int) ((key * secondMultiplier) >>> shift);
    }

    /** Sets the bit of each of some values that is a key, and clears the others up to a whole word. */
    void find(long[] values, int count, long[] bits) {
        for (int start = 0; start < count; start += Long.SIZE) {
            long misses = 0;
            int end = Math.min(count, start + Long.SIZE);
            for (int i = start; i < end; i++) {
                long first = keys[firstSlot(values[i])] ^ values[i];
                long second = keys[secondSlot(values[i])] ^ values[i];
                misses |= Bits.oneIfNegative((first | -first) & (second | -second)) << i;
            }
            bits[start >>> 6] = ~misses & Bitmap.lowBits(end - start);
        }
    }

    /** Where a key that is in the set first stood among those that it was made of. */
    int indexOf(long key) {
        long differs = keys[firstSlot(key)] ^ key;
        int isSecond = (int) Bits.maskIfNegative(differs | -differs);
        return indexes[(firstSlot(key) & ~isSecond) | (secondSlot(key) & isSecond)];
    }
}

package io.lanework.hash.internal.table;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;

/**
 * The hash table proper: maps the <em>word</em> of each key, which is the key itself or its hash, to its id. It holds
 * nothing that the stored keys cannot give again. It is an array of ids while the words lie close together, and
 * otherwise probes linearly over slots of an id and a word, five to a cache line. Every byte of an empty index is 0xFF.
 */
final class KeyIndex {
    /** What {@link #number} returns, having added nothing, if some word lies outside the array. */
    static final int OUTGROWN = -1;

    /** Cleared between two checks for cancelling. */
    private static final long CLEARED_AT_ONCE = 1 << 24;

    /** An array of so many slots fits in L2, and may be larger than the linear table would be. */
    private static final int CACHED_SLOTS = 1 << 16;

    private static final int LINE_BYTES = 64;
    private static final int SLOT_BYTES = Integer.BYTES + Long.BYTES;
    private static final int SLOTS_IN_LINE = LINE_BYTES / SLOT_BYTES;

    /** At most two slots in five are taken, so that most words lie in the first that they try. */
    private static final int KEYS_IN_LINE = 2;

    private final Operation owner;
    private MemorySegment memory = MemorySegment.NULL;

    /** Holds all words that were ever added. */
    private MinMax range = new MinMax();

    private boolean isArray;

    /** The word of the array's slot 0. */
    private long least;

    /** The lines of a linear table, or the slots of an array. That has one more, always empty, for all other words. */
    private long size;

    KeyIndex(Operation owner) {
        this.owner = owner;
    }

    boolean isArray() {
        return isArray;
    }

    void forgetRange() {
        range = new MinMax();
    }

    /** Empties the index, and makes room for some keys. An array gets room on both sides, and is seldom outgrown. */
    void reset(int capacity, Operation operation) {
        long linearBytes = (capacity / KEYS_IN_LINE + 1L) * LINE_BYTES;
        long cachedSlots = Math.min(Math.min(CACHED_SLOTS, 64L * capacity), owner.memory.limit() / 256);
        long maxSlots = Math.min(Math.max(linearBytes / Integer.BYTES - 1, cachedSlots), 1 << 30);
        long span = range.isEmpty() ? 0 : range.max - range.min + 1;
        isArray = range.spansLessThan(maxSlots * 4 / 5);
        size = isArray ? Math.min(maxSlots, 2 * span) : linearBytes / LINE_BYTES;
        least = range.min - (size - span) / 2;
        long bytes = isArray ? (size + 1) * Integer.BYTES : linearBytes;
        if (Math.max(bytes, linearBytes) > memory.byteSize()) {
            owner.memory.release(memory);
            memory = MemorySegment.NULL;
            memory = owner.memory.allocate(Math.max(bytes, linearBytes));
        }
        for (long done = 0; done < bytes; done += CLEARED_AT_ONCE) {
            operation.checkCancelled();
            memory.asSlice(done, Math.min(CLEARED_AT_ONCE, bytes - done)).fill((byte) -1);
        }
    }

    /**
     * Writes the id of each word. Absent ones are added with the ids from {@code next} on.
     *
     * @param rows gets the first row of each word that is added
     * @return how many were added, or {@link #OUTGROWN}
     */
    int number(long[] words, int count, int next, int[] ids, long[] homes, int[] rows) {
        findHomes(words, count, homes);
        if (isArray && readIds(homes, count, ids)) {
            return 0;
        }
        if (!isArray) {
            int added = addToSlots(words, homes, rows, readHomes(words, homes, count, ids, rows), next, ids);
            widenRange(words, added > 0 ? count : 0);
            return added;
        }
        widenRange(words, count);
        boolean fits = Long.compareUnsigned(range.min - least, size) < 0
                && Long.compareUnsigned(range.max - least, size) < 0
                && range.spansLessThan(size);
        return fits ? addToArray(homes, count, next, ids, rows) : OUTGROWN;
    }

    /** Writes the id of each word, or -1. */
    void find(long[] words, int count, int[] ids, long[] homes, int[] rows) {
        findHomes(words, count, homes);
        if (isArray) {
            readIds(homes, count, ids);
            return;
        }
        MemorySegment table = Segments.asNative(memory);
        for (int j = 0, pending = readHomes(words, homes, count, ids, rows); j < pending; j++) {
            ids[rows[j]] = table.get(Segments.INT, seek(table, homes[rows[j]], words[rows[j]]));
        }
    }

    /** Writes the byte offset of the first slot that each word tries. C2 vectorizes loops that are this short. */
    private void findHomes(long[] words, int count, long[] homes) {
        long lines = size;
        // With their sign bits flipped, a signed minimum does for unsigned numbers.
        long origin = least ^ Long.MIN_VALUE;
        long beyond = size ^ Long.MIN_VALUE;
        if (isArray) {
            for (int i = 0; i < count; i++) {
                homes[i] = Math.min(words[i] - origin, beyond) << 2;
            }
            return;
        }
        for (int i = 0; i < count; i++) {
            long hash = (words[i] ^ (words[i] >>> 33)) * 0xFF51AFD7ED558CCDL; // as in MurmurHash3's finalizer
            homes[i] = (hash ^ (hash >>> 33)) * 0xC4CEB9FE1A85EC53L;
        }
        for (int i = 0; i < count; i++) {
            long slot = (((homes[i] >>> 16) & 0xFFFF) * SLOTS_IN_LINE) >>> 16;
            homes[i] = (((homes[i] >>> 32) * lines) >>> 32) * LINE_BYTES + slot * SLOT_BYTES;
        }
    }

    /** Writes the id in each word's first slot, lists the rows for which that is not the answer, and counts those. */
    private int readHomes(long[] words, long[] homes, int count, int[] ids, int[] rows) {
        MemorySegment table = Segments.asNative(memory);
        if (size * LINE_BYTES > owner.caches().level2()) {
            readIds(homes, count, ids); // with no branch, the cache misses overlap
        }
        int listed = 0;
        for (int i = 0; i < count; i++) {
            int id = table.get(Segments.INT, homes[i]);
            ids[i] = id;
            if (((table.get(Segments.LONG, homes[i] + Integer.BYTES) ^ words[i]) | Bits.maskIfNegative(id)) != 0) {
                rows[listed++] = i;
            }
        }
        return listed;
    }

    private void widenRange(long[] words, int count) {
        long min = range.min;
        long max = range.max;
        for (int j = 0; j < count; j++) {
            min = Math.min(min, words[j]);
            max = Math.max(max, words[j]);
        }
        range.min = min;
        range.max = max;
    }

    /** Reads the id at each home, and returns whether none is empty. */
    private boolean readIds(long[] homes, int count, int[] ids) {
        MemorySegment array = Segments.asNative(memory);
        int all = 0;
        for (int i = 0; i < count; i++) {
            int id = array.get(Segments.INT, homes[i]);
            ids[i] = id;
            all |= id;
        }
        return all >= 0;
    }

    private int addToArray(long[] homes, int count, int next, int[] ids, int[] rows) {
        MemorySegment array = Segments.asNative(memory);
        int added = 0;
        for (int row = 0; row < count; row++) {
            long at = homes[row];
            int id = array.get(Segments.INT, at);
            int absent = Bits.maskIfNegative(id);
            ids[row] = (id & ~absent) | ((next + added) & absent);
            array.set(Segments.INT, at, ids[row]);
            rows[added] = row;
            added -= absent;
        }
        return added;
    }

    /** The byte offset of the slot that has a word, or else of the empty one that should take it. */
    private long seek(MemorySegment table, long at, long word) {
        while (table.get(Segments.INT, at) >= 0 && table.get(Segments.LONG, at + Integer.BYTES) != word) {
            at += SLOT_BYTES;
            at += at & (at >>> 1) & (at >>> 2) & (at >>> 3) & Integer.BYTES; // past the int that ends a line
            at &= Bits.maskIfNegative(at - size * LINE_BYTES); // wraps to 0 without a rare branch
        }
        return at;
    }

    private int addToSlots(long[] words, long[] homes, int[] rows, int count, int next, int[] ids) {
        MemorySegment table = Segments.asNative(memory);
        int added = 0;
        for (int j = 0; j < count; j++) {
            int row = rows[j];
            long at = seek(table, homes[row], words[row]);
            int id = table.get(Segments.INT, at);
            if (id < 0) {
                id = next + added;
                table.set(Segments.LONG, at + Integer.BYTES, words[row]);
                table.set(Segments.INT, at, id);
                rows[added++] = row;
            }
            ids[row] = id;
        }
        return added;
    }
}

package io.lanework.hash.internal.table;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;

/**
 * The hash table proper: maps the <em>word</em> of each key, which is the key itself or its hash, to its id. It holds
 * nothing that the stored keys cannot give again. It is an array of ids while the words lie close together, and
 * otherwise probes linearly over slots of a word and an id. Every byte of an empty index is 0xFF.
 */
final class KeyIndex {
    /** What {@link #number} returns, having added nothing, if some word lies outside the array. */
    static final int OUTGROWN = -1;

    /** Cleared between two checks for cancelling. */
    private static final long CLEARED_AT_ONCE = 1 << 24;

    /** An array of so many slots fits in L2, and may be larger than the linear table would be. */
    private static final int CACHED_SLOTS = 1 << 16;

    private static final int SLOT_BYTES = Long.BYTES + Integer.BYTES;

    /** At most three slots in eight are taken, so that most words lie in the first that they try. */
    private static final int BYTES_PER_KEY = 32;

    /** Stands for the id of a word whose first slot has another word. That of an empty slot is -1. */
    private static final int TAKEN = -2;

    private final Operation owner;
    private MemorySegment memory = MemorySegment.NULL;

    /** Holds all words that were ever added. */
    private MinMax range = new MinMax();

    private boolean isArray;

    /** The word of the array's slot 0. */
    private long least;

    /** An array has one more, always empty, which stands for all words outside. */
    private long slots;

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
        long linearSlots = Math.min((capacity + 1L) * BYTES_PER_KEY / SLOT_BYTES, 0xFFFF_FFFFL);
        long linearBytes = linearSlots * SLOT_BYTES;
        long cachedSlots = Math.min(Math.min(CACHED_SLOTS, 64L * capacity), owner.memory.limit() / 256);
        long maxSlots = Math.min(Math.max(linearBytes / Integer.BYTES - 1, cachedSlots), 1 << 30);
        long span = range.isEmpty() ? 0 : range.max - range.min + 1;
        isArray = range.spansLessThan(maxSlots * 4 / 5);
        slots = isArray ? Math.min(maxSlots, 2 * span) : linearSlots;
        least = range.min - (slots - span) / 2;
        long bytes = isArray ? (slots + 1) * Integer.BYTES : linearBytes;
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
     * @param newRows gets the first row of each word that is added
     * @return how many were added, or {@link #OUTGROWN}
     */
    int number(long[] words, int count, int next, int[] ids, int[] newRows) {
        if (isArray ? readArray(words, count, ids) : readFirstSlots(words, count, ids)) {
            return 0;
        }
        int pending = listRows(ids, count, TAKEN, -1, newRows);
        if (range.spansLessThan(Integer.MAX_VALUE)) {
            widenRange(words, newRows, pending);
        }
        if (!isArray) {
            return addToSlots(words, newRows, pending, next, ids);
        }
        boolean fits = range.spansLessThan(slots) && place(range.min) < slots && place(range.max) < slots;
        return fits ? addToArray(words, newRows, pending, next, ids) : OUTGROWN;
    }

    /** Writes the id of each word, or -1. */
    void find(long[] words, int count, int[] ids, int[] scratch) {
        if (isArray) {
            readArray(words, count, ids);
        } else if (!readFirstSlots(words, count, ids)) {
            MemorySegment table = Segments.asNative(memory);
            for (int j = 0, pending = listRows(ids, count, TAKEN, TAKEN, scratch); j < pending; j++) {
                ids[scratch[j]] = table.get(Segments.INT, seek(table, words[scratch[j]]) + Long.BYTES);
            }
        }
    }

    /** Lists the rows whose ids lie from {@code least} to {@code most}, and returns their number. */
    static int listRows(int[] ids, int count, long least, long most, int[] rows) {
        int listed = 0;
        for (int i = 0; i < count; i++) {
            rows[listed] = i;
            listed += (int) Bits.oneIfNegative(~((ids[i] - least) | (most - ids[i])));
        }
        return listed;
    }

    private void widenRange(long[] words, int[] rows, int count) {
        long min = range.min;
        long max = range.max;
        for (int j = 0; j < count; j++) {
            min = Math.min(min, words[rows[j]]);
            max = Math.max(max, words[rows[j]]);
        }
        range.min = min;
        range.max = max;
    }

    /** A word's slot in the array. With their sign bits flipped, a signed minimum does for unsigned numbers. */
    private long place(long word) {
        return Math.min(word - (least ^ Long.MIN_VALUE), slots ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
    }

    /** Returns whether all words are present. */
    private boolean readArray(long[] words, int count, int[] ids) {
        MemorySegment array = Segments.asNative(memory);
        int all = 0;
        for (int i = 0; i < count; i++) {
            int id = array.get(Segments.INT, place(words[i]) * Integer.BYTES);
            ids[i] = id;
            all |= id;
        }
        return all >= 0;
    }

    private int addToArray(long[] words, int[] rows, int count, int next, int[] ids) {
        MemorySegment array = Segments.asNative(memory);
        int added = 0;
        for (int j = 0; j < count; j++) {
            int row = rows[j];
            long at = (words[row] - least) * Integer.BYTES;
            int id = array.get(Segments.INT, at);
            int absent = Bits.maskIfNegative(id);
            ids[row] = (id & ~absent) | ((next + added) & absent);
            array.set(Segments.INT, at, ids[row]);
            rows[added] = row;
            added -= absent;
        }
        return added;
    }

    /** The byte offset of the first slot that a word tries. The factors are those of MurmurHash3's finalizer. */
    private long home(long word) {
        long hash = (word ^ (word >>> 33)) * 0xFF51AFD7ED558CCDL;
        hash = (hash ^ (hash >>> 33)) * 0xC4CEB9FE1A85EC53L;
        return (((hash >>> 32) * slots) >>> 32) * SLOT_BYTES;
    }

    /** Returns whether each word lies in its first slot. With no branch, the cache misses overlap. */
    private boolean readFirstSlots(long[] words, int count, int[] ids) {
        MemorySegment table = Segments.asNative(memory);
        int all = 0;
        for (int i = 0; i < count; i++) {
            long at = home(words[i]);
            long difference = table.get(Segments.LONG, at) ^ words[i];
            int id = table.get(Segments.INT, at + Long.BYTES);
            int isTaken = (int) Bits.maskIfNegative(difference | -difference) & Bits.maskIfNegative(~id);
            id = (id & ~isTaken) | (TAKEN & isTaken);
            ids[i] = id;
            all |= id;
        }
        return all >= 0;
    }

    /** The byte offset of the slot that has a word, or else of the empty one that should take it. */
    private long seek(MemorySegment table, long word) {
        long at = home(word);
        while (table.get(Segments.INT, at + Long.BYTES) >= 0 && table.get(Segments.LONG, at) != word) {
            at += SLOT_BYTES;
            at &= Bits.maskIfNegative(at - slots * SLOT_BYTES); // wraps to 0 without a rare branch
        }
        return at;
    }

    private int addToSlots(long[] words, int[] rows, int count, int next, int[] ids) {
        MemorySegment table = Segments.asNative(memory);
        int added = 0;
        for (int j = 0; j < count; j++) {
            int row = rows[j];
            long at = seek(table, words[row]);
            int id = table.get(Segments.INT, at + Long.BYTES);
            if (id < 0) {
                id = next + added;
                table.set(Segments.LONG, at, words[row]);
                table.set(Segments.INT, at + Long.BYTES, id);
                rows[added++] = row;
            }
            ids[row] = id;
        }
        return added;
    }
}

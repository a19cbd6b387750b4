package io.lanework.hash.internal.table;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.predicate.Comparer;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The hash table proper: maps the <em>word</em> of each key, which is the key itself or its hash, to its id. It holds
 * nothing that the stored keys cannot give again. It takes the cheapest form that its words allow:
 *
 * <ul>
 *   <li>While they arrive in ascending order, none at all: a word is new if it differs from the one before.
 *   <li>If those have no gaps, still none: a word's id is its distance from the least, in whatever order it comes again.
 *   <li>While they lie close together, an array of ids.
 *   <li>Otherwise slots of an id and a word, five to a cache line, which are probed linearly.
 * </ul>
 *
 * Every byte of an empty array or slot is 0xFF.
 */
final class KeyIndex {
    /** What {@link #number} returns, having added nothing, if some word is out of order or outside the array. */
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

    private boolean followsOrder = true;
    private long lastWord;

    /** Whether they have come in order, and without gaps. */
    private boolean areConsecutive;

    private boolean isArray;

    /** The word of the array's slot 0. */
    private long least;

    /** The lines of a linear table, or the slots of an array. That has one more, always empty, for all other words. */
    private long size;

    /** One worker's arrays. */
    static final class Scratch {
        /** After {@link #number}, the first row of each word that was added. */
        final int[] rows;

        private final long[] homes;
        private final long[] found;
        private final long[] bits = new long[Segments.BATCH / Long.SIZE];

        Scratch(int maxRows) {
            rows = new int[maxRows];
            homes = new long[maxRows];
            found = new long[maxRows];
        }
    }

    KeyIndex(Operation owner) {
        this.owner = owner;
    }

    boolean isArray() {
        return followsOrder ? range.spansLessThan(memory.byteSize() / Integer.BYTES) : isArray;
    }

    /** Forgets what kind of words have come. The index must then be reset. */
    void forgetWords() {
        range = new MinMax();
        followsOrder = true;
    }

    /** Words in order that have gaps need a real table to be {@linkplain #find found}. Returns whether the index must now be reset. */
    boolean stopFollowingOrder() {
        boolean mustStop = followsOrder && !areConsecutive;
        followsOrder &= !mustStop;
        return mustStop;
    }

    /** Empties the index, and makes room for some keys. An array gets room on both sides, and is seldom outgrown. */
    void reset(int capacity, Operation operation) {
        areConsecutive = false;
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
        for (long done = 0; done < bytes && !followsOrder; done += CLEARED_AT_ONCE) {
            operation.checkCancelled();
            memory.asSlice(done, Math.min(CLEARED_AT_ONCE, bytes - done)).fill((byte) -1);
        }
    }

    /**
     * Writes the id of each word. Absent ones are added with the ids from {@code next} on.
     *
     * @return how many were added, or {@link #OUTGROWN}
     */
    int number(long[] words, int count, int next, int[] ids, Scratch scratch) {
        long[] homes = scratch.homes;
        int[] rows = scratch.rows;
        if (areConsecutive && measureDistances(words, count, ids)) {
            return 0;
        }
        if (followsOrder) {
            return numberRuns(words, count, next, ids, homes, rows);
        }
        findHomes(words, count, homes);
        if (isArray && readIds(homes, count, ids)) {
            return 0;
        }
        if (!isArray) {
            int added = addToSlots(words, homes, rows, readHomes(words, count, ids, scratch), next, ids);
            range.widen(words, added > 0 ? count : 0);
            return added;
        }
        range.widen(words, count);
        boolean fits = Long.compareUnsigned(range.min - least, size) < 0
                && Long.compareUnsigned(range.max - least, size) < 0
                && range.spansLessThan(size);
        return fits ? addToArray(homes, count, next, ids, rows) : OUTGROWN;
    }

    /** Writes each word's distance from the least as its id, and returns whether all lie within the range. */
    private boolean measureDistances(long[] words, int count, int[] ids) {
        long min = range.min;
        long max = range.max;
        long outside = 0;
        for (int i = 0; i < count; i++) {
            outside |= (words[i] - min) | (max - words[i]);
        }
        for (int i = 0; i < count; i++) {
            ids[i] = (int) (words[i] - min);
        }
        return outside >= 0;
    }

    /** The ids of so many words in their order, as ints, if those fill a part of the array without gaps; or else null. */
    @Nullable
    MemorySegment idsOfFullRange(int words) {
        boolean isFull = isArray && !followsOrder && range.max - range.min == words - 1;
        return isFull ? memory.asSlice((range.min - least) * Integer.BYTES, (long) words * Integer.BYTES) : null;
    }

    private int numberRuns(long[] words, int count, int next, int[] ids, long[] before, int[] rows) {
        if (next > 0 && words[0] == lastWord && Arrays.equals(words, 0, count - 1, words, 1, count)) {
            Arrays.fill(ids, 0, count, next - 1);
            return 0;
        }
        range.widen(words, count);
        before[0] = next == 0 ? words[0] : lastWord;
        System.arraycopy(words, 0, before, 1, count - 1);
        long descents = 0;
        for (int i = 0; i < count; i++) {
            descents |= Math.min(words[i], before[i]) ^ before[i];
        }
        if (descents != 0) {
            followsOrder = false;
            areConsecutive = false;
            return OUTGROWN;
        }
        before[0] ^= next == 0 ? 1 : 0; // the first word of all is new
        long[] isNew = before;
        for (int i = 0; i < count; i++) {
            long difference = words[i] ^ before[i];
            isNew[i] = Bits.oneIfNegative(difference | -difference);
        }
        int added = 0;
        for (int i = 0; i < count; i++) {
            rows[added] = i;
            added += (int) isNew[i];
            ids[i] = next - 1 + added;
        }
        lastWord = words[count - 1];
        areConsecutive = range.max - range.min == next + added - 1;
        return added;
    }

    /** MurmurHash3's finalizer, less its last step: one to one, and the top bits depend on all bits of the word. */
    static long scramble(long word) {
        long hash = (word ^ (word >>> 33)) * 0xFF51AFD7ED558CCDL;
        return (hash ^ (hash >>> 33)) * 0xC4CEB9FE1A85EC53L;
    }

    /** Writes the id of each word, or -1. */
    void find(long[] words, int count, int[] ids, Scratch scratch) {
        if (areConsecutive) {
            for (int i = 0, end = measureDistances(words, count, ids) ? 0 : count; i < end; i++) {
                ids[i] |= (int) Bits.maskIfNegative((words[i] - range.min) | (range.max - words[i]));
            }
            return;
        }
        long[] homes = scratch.homes;
        int[] rows = scratch.rows;
        findHomes(words, count, homes);
        if (isArray) {
            readIds(homes, count, ids);
            return;
        }
        MemorySegment table = Segments.asNative(memory);
        for (int j = 0, pending = readHomes(words, count, ids, scratch); j < pending; j++) {
            ids[rows[j]] = NativeMemory.getInt(table, seek(table, homes[rows[j]], words[rows[j]]));
        }
    }

    /** Writes the byte offset of the first slot that each word tries. C2 vectorizes loops that are this short. */
    private void findHomes(long[] words, int count, long[] homes) {
        Inlining.standAlone();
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
            homes[i] = scramble(words[i]);
        }
        for (int i = 0; i < count; i++) {
            long slot = (((homes[i] >>> 16) & 0xFFFF) * SLOTS_IN_LINE) >>> 16;
            homes[i] = (((homes[i] >>> 32) * lines) >>> 32) * LINE_BYTES + slot * SLOT_BYTES;
        }
    }

    /**
     * Writes the id in each word's first slot, lists the rows for which that is not the answer, and counts those.
     */
    private int readHomes(long[] words, int count, int[] ids, Scratch scratch) {
        long[] found = scratch.found;
        TableLoops.readSlots(memory, scratch.homes, count, ids, found);
        long[] bits = scratch.bits;
        Comparer.ofArrays().pick(count).equal(found, 0, words, 0, count, bits);
        for (int first = 0; first < count; first += Long.SIZE) {
            bits[first / Long.SIZE] = ~bits[first / Long.SIZE] & Bitmap.lowBits(Math.min(Long.SIZE, count - first));
        }
        // The word -1 looks present in an empty slot.
        for (int i = 0, end = hasMinusOne(words, count) ? count : 0; i < end; i++) {
            bits[i / Long.SIZE] |= (long) Bits.oneIfNegative(ids[i]) << i;
        }
        return Bitmap.list(bits, count, scratch.rows);
    }

    private static boolean hasMinusOne(long[] words, int count) {
        Inlining.standAlone();
        long any = 0;
        for (int i = 0; i < count; i++) {
            any |= words[i] & ~(words[i] + 1);
        }
        return any < 0;
    }

    /** Reads the id at each home, and returns whether none is empty. */
    private boolean readIds(long[] homes, int count, int[] ids) {
        return TableLoops.readInts(memory, homes, count, ids) >= 0;
    }

    private int addToArray(long[] homes, int count, int next, int[] ids, int[] rows) {
        Inlining.standAlone();
        MemorySegment array = Segments.asNative(memory);
        int added = 0;
        for (int row = 0; row < count; row++) {
            long at = homes[row];
            int id = NativeMemory.getInt(array, at);
            int absent = Bits.maskIfNegative(id);
            ids[row] = (id & ~absent) | ((next + added) & absent);
            NativeMemory.setInt(array, at, ids[row]);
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
        Inlining.standAlone();
        MemorySegment table = Segments.asNative(memory);
        int added = 0;
        for (int j = 0; j < count; j++) {
            int row = rows[j];
            long at = seek(table, homes[row], words[row]);
            int id = NativeMemory.getInt(table, at);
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

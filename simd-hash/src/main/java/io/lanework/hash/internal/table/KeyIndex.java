package io.lanework.hash.internal.table;

import io.lanework.hash.internal.Mixer;
import io.lanework.hash.internal.scheme.LinearTable;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.scan.Scan;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The hash table proper: maps the <em>word</em> of each key, which is the key itself or its hash, to its id. It holds nothing that the stored keys cannot
 * give again, and it alone knows the table scheme: an array while the words lie close together, and otherwise a linear table.
 */
final class KeyIndex {
    /** Cleared between two checks for cancelling. */
    private static final long CLEARED_AT_ONCE = 1 << 24;

    /** An array of so many slots fits in L2, and may be larger than the linear table would be. */
    private static final int CACHED_SLOTS = 1 << 16;

    private final int wordWidth;
    private final Operation owner;
    private MemorySegment block = MemorySegment.NULL;

    /** The part of the block that is in use. */
    private MemorySegment memory = MemorySegment.NULL;

    /** Holds all words that were ever added. */
    private MinMax range = new MinMax();

    /** The word of the array's slot 0. */
    private long least;

    /** Those of the array, or -1 for a linear table. One more, always empty, stands for all words outside. */
    private int slots;

    /** How keys of several columns, or strings, become words; or null if they are hashed. */
    @Nullable
    KeyPacking packing;

    /** What keys that do not fit in a word are hashed with. No two stored keys have the same hash under it. */
    long seed;

    /** The id of the null key, or -1. Only for keys that are their own word, since null has none. */
    int nullId = -1;

    /** The words of the first ids of a linear table. */
    private final long[] firstWords = new long[FewWords.MAX_WORDS];

    /** Stands before a small linear table, once a whole batch has brought no new key. */
    private @Nullable FewWords few;

    /** Finding is faster than numbering, so it is tried first while batches bring no new key. */
    private boolean expectNew;

    KeyIndex(int wordWidth, Operation owner) {
        this.wordWidth = wordWidth;
        this.owner = owner;
    }

    boolean isArray() {
        return slots >= 0;
    }

    /** Changes how keys become words. The index must then be reset. */
    void repack(@Nullable KeyPacking wider) {
        packing = wider;
        forgetRange();
    }

    void forgetRange() {
        range = new MinMax();
    }

    /** Empties the index, and makes room for {@code capacity} keys. An array gets room on both sides, so that it is seldom outgrown. */
    void reset(int capacity, Operation operation) {
        long linearBytes = LinearTable.bytesFor(capacity, wordWidth);
        long cachedSlots = Math.min(Math.min(CACHED_SLOTS, 64L * capacity), owner.memory.limit() / 256);
        long maxSlots = Math.min(Math.max(linearBytes / Integer.BYTES - 1, cachedSlots), 1 << 30);
        long span = range.isEmpty() ? 0 : range.max - range.min + 1;
        slots = range.spansLessThan(maxSlots * 4 / 5) ? (int) Math.min(maxSlots, 2 * span) : -1;
        least = range.min - (slots - span) / 2;
        long bytes = isArray() ? (slots + 1L) * Integer.BYTES : linearBytes;
        if (Math.max(bytes, linearBytes) > block.byteSize()) {
            owner.memory.release(block);
            block = MemorySegment.NULL;
            memory = MemorySegment.NULL;
            block = owner.memory.allocate(Math.max(bytes, linearBytes));
        }
        memory = block.asSlice(0, bytes);
        for (long done = 0; done < bytes; done += CLEARED_AT_ONCE) {
            operation.checkCancelled();
            LinearTable.clear(memory.asSlice(done, Math.min(CLEARED_AT_ONCE, bytes - done)));
        }
        nullId = -1;
        few = null;
        expectNew = true;
    }

    /** One worker's access to the index. It stays good when the index is reset. */
    final class IndexHandle {
        private final LinearTable table;
        private int[] places = {};

        IndexHandle(Operation operation) {
            table = new LinearTable(wordWidth, operation);
        }

        /** Writes the id of each word. Absent ones are added with the ids from {@code next} on. Returns how many, or {@link KeyLookup#OUTGROWN}. */
        int number(MemorySegment words, long first, int count, int next, int[] ids) {
            if (isArray()) {
                return findInArray(words, first, count, ids) ? 0 : numberInArray(words, first, count, next, ids);
            }
            if (few != null && few.findAll(words, wordWidth, first, count, ids)) {
                return 0;
            }
            table.use(memory);
            if (!expectNew && table.find(words, first, count, ids)) {
                few = next <= FewWords.MAX_WORDS && 2 * count >= Segments.BATCH
                        ? FewWords.of(firstWords, next, nullId)
                        : null;
                return 0;
            }
            few = null;
            int added = table.number(words, first, count, next, ids);
            expectNew = added > 0;
            for (int i = 0; expectNew && next + added <= FewWords.MAX_WORDS && i < count; i++) {
                firstWords[ids[i]] = Segments.get(words, wordWidth, first + i);
            }
            if (expectNew && range.spansLessThan(Integer.MAX_VALUE)) {
                Scan.of(wordWidth).pick(count).widen(range, words, first, count);
            }
            return added;
        }

        /** Writes the id of each word, or a negative number. */
        void find(MemorySegment words, long first, int count, int[] ids) {
            if (isArray()) {
                findInArray(words, first, count, ids);
            } else if (few == null || !few.findAll(words, wordWidth, first, count, ids)) {
                table.use(memory);
                table.find(words, first, count, ids);
            }
        }

        /** Returns whether all are present. */
        private boolean findInArray(MemorySegment words, long first, int count, int[] ids) {
            places = places.length < count ? new int[Segments.roomFor(count)] : places;
            Mixer.of(wordWidth).pick(count).distances(words, first, count, least, slots, places);
            MemorySegment array = Segments.asNative(memory);
            int all = 0;
            for (int i = 0; i < count; i++) {
                ids[i] = array.get(Segments.INT, 4L * places[i]);
                all |= ids[i];
            }
            return all >= 0;
        }

        private int numberInArray(MemorySegment words, long first, int count, int next, int[] ids) {
            Scan.of(wordWidth).pick(count).widen(range, words, first, count);
            if (Long.compareUnsigned(range.min - least, slots) >= 0
                    || Long.compareUnsigned(range.max - least, slots) >= 0
                    || !range.spansLessThan(slots)) {
                return KeyLookup.OUTGROWN;
            }
            MemorySegment array = Segments.asNative(memory);
            int added = 0;
            for (int i = 0; i < count; i++) {
                int id = array.get(Segments.INT, 4L * places[i]);
                int absent = Bits.maskIfNegative(id);
                ids[i] = (id & ~absent) | ((next + added) & absent);
                array.set(Segments.INT, 4L * places[i], ids[i]);
                added -= absent;
            }
            return added;
        }
    }
}

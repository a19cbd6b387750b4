package io.lanework.hash.internal.table;

import io.lanework.hash.internal.scheme.LinearTable;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The hash table proper: maps the <em>word</em> of each key, which is the key itself or its hash, to its id. It holds nothing that the stored keys cannot
 * give again, and it alone knows the table scheme.
 */
final class KeyIndex {
    /** Cleared between two checks for cancelling. */
    private static final long CLEARED_AT_ONCE = 1 << 24;

    private final int wordWidth;
    private final Operation owner;
    private MemorySegment memory = MemorySegment.NULL;

    /** How keys of several columns, or strings, become words; or null if they are hashed. */
    @Nullable
    KeyPacking packing;

    /** What keys that do not fit in a word are hashed with. No two stored keys have the same hash under it. */
    long seed;

    /** The id of the null key, or -1. Only for keys that are their own word, since null has none. */
    int nullId = -1;

    /** Finding is faster than numbering, so it is tried first while batches bring no new key. */
    private boolean expectNew;

    KeyIndex(int wordWidth, Operation owner) {
        this.wordWidth = wordWidth;
        this.owner = owner;
    }

    /** Empties the index, and makes room for {@code capacity} keys. */
    void reset(int capacity, Operation operation) {
        long bytes = LinearTable.bytesFor(capacity, wordWidth);
        if (bytes != memory.byteSize()) {
            owner.memory.release(memory);
            memory = MemorySegment.NULL;
            memory = owner.memory.allocate(bytes);
        }
        for (long done = 0; done < bytes; done += CLEARED_AT_ONCE) {
            operation.checkCancelled();
            LinearTable.clear(memory.asSlice(done, Math.min(CLEARED_AT_ONCE, bytes - done)));
        }
        nullId = -1;
        expectNew = true;
    }

    /** One worker's access to the index. It stays good when the index is reset. */
    final class IndexHandle {
        private final LinearTable table;

        IndexHandle(Operation operation) {
            table = new LinearTable(wordWidth, operation);
        }

        /** Writes the id of each word. Absent ones are added with the ids from {@code next} on. Returns how many. */
        int number(MemorySegment words, long first, int count, int next, int[] ids) {
            table.use(memory);
            if (!expectNew && table.find(words, first, count, ids)) {
                return 0;
            }
            int added = table.number(words, first, count, next, ids);
            expectNew = added > 0;
            return added;
        }

        /** Writes the id of each word, or a negative number. */
        void find(MemorySegment words, long first, int count, int[] ids) {
            table.use(memory);
            table.find(words, first, count, ids);
        }
    }
}

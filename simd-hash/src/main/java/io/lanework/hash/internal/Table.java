package io.lanework.hash.internal;

import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/**
 * A map from int or long keys to non-negative ints, which works on batches of native keys. This object is one worker's
 * handle on the table's memory, which others may share. An empty table has 0xFF in every byte.
 */
public interface Table {
    /** A way to lay tables out, for keys of one width. */
    interface Scheme {
        /** The memory for {@code keys} keys: a multiple of 8 bytes. */
        long bytesFor(long keys);

        Table newHandle(Operation operation);
    }

    /** Points this handle at a table of {@link Scheme#bytesFor} bytes. */
    void use(MemorySegment table);

    /** Adds each absent key with its value, and gives a present key's value back in its place. Returns the keys added. */
    int insert(MemorySegment keys, long first, int count, int[] values);

    /** As {@link #insert}, while other threads insert through handles of their own. */
    int insertShared(MemorySegment keys, long first, int count, int[] values);

    /** Writes each key's value, or a negative number if it is absent. Returns whether all are present. */
    boolean find(MemorySegment keys, long first, int count, int[] values);
}

package io.lanework.hash.internal.scheme;

import java.lang.foreign.MemorySegment;

/** A worker's handle on a hash table, which others may share. Keys are in native memory. */
public interface TableHandle {
    /** What an insert returns if a key found no place. The table is then spoilt, and must be built anew. */
    int FULL = -1;

    /** Points this handle at a table. */
    void use(TableMemory table);

    /** Adds each absent key with its value, and gives a present key's value back in its place. Returns the keys added. Other
     * workers of the table may insert meanwhile. */
    int insert(MemorySegment keys, long first, int count, int[] values);

    /** Writes each key's value, or a negative number if it is absent. Returns whether all are present. */
    boolean find(MemorySegment keys, long first, int count, int[] values);
}

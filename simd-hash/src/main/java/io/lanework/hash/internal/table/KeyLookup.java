package io.lanework.hash.internal.table;

/** One worker's lookup of keys in a hash table, a batch at a time. It makes a word of each row, and looks that up in the {@link KeyIndex}. */
interface KeyLookup {
    /** What {@link #number} returns, having added nothing, if the index must be built anew with other words. */
    int OUTGROWN = -1;

    /** Likewise, if some key needs a wider packing. */
    int MISFIT = -2;

    /** The rows that the next batch should have, at most {@code count}. */
    default int cut(int fromRow, int count) {
        return count;
    }

    /** Writes the id of each row's word. Absent words are added with the ids from {@code next} on. Returns how many. */
    int number(int fromRow, int count, int next, int[] ids);

    /** Writes the id of each row's word, or a negative number. */
    void find(int fromRow, int count, int[] ids);
}

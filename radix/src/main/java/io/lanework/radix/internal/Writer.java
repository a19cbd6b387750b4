package io.lanework.radix.internal;

/** One worker's way of moving tuples to their partitions. */
interface Writer {
    /** Starts over, with the index in the output at which each partition's next tuple belongs. May change them. */
    void begin(int[] cursors);

    void write(Batch batch, int[] digits);

    /** Writes out whatever is held back. */
    void finish();
}

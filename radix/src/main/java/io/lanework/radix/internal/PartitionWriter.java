package io.lanework.radix.internal;

import io.lanework.kernels.internal.batch.TupleBatch;
import io.lanework.kernels.internal.work.Operation;

/** One worker's way of moving tuples to their partitions. */
interface PartitionWriter {
    /** Starts over, with the index in the output at which each partition's next tuple belongs. May change them. */
    void begin(int[] cursors);

    /** May overwrite the digits. */
    void write(TupleBatch batch, int[] digits);

    /** Writes out whatever is held back. */
    default void finish() {}

    default void release(Operation operation) {}
}

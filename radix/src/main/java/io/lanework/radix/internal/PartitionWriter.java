package io.lanework.radix.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleBatch;

/** Writes one worker's tuples to their partitions in the output. */
interface PartitionWriter {
    /** Starts over, with the index in the output at which each partition's next tuple belongs. May change them. */
    void begin(int[] cursors);

    /** May overwrite the digits. */
    void write(TupleBatch batch, int[] digits);

    /** Writes out whatever is held back. */
    default void finish() {}

    default void release(Operation operation) {}
}

package io.lanework.hash.internal.function;

import io.lanework.hash.internal.input.ByteRows;
import java.lang.foreign.MemorySegment;

/**
 * One worker's kernel for byte strings. These are scalar: segments have no gather, so nothing brings rows of different
 * lengths into lanes faster than it hashes them.
 */
public interface BytesKernel {
    /** Replaces the hash at {@code at + i}, for each row {@code i} of the current run, by the row's hash seeded by it. */
    void chain(ByteRows rows, MemorySegment hashes, long at);
}

package io.lanework.joins.internal.sink;

import io.lanework.kernels.internal.work.Block;
import java.lang.foreign.MemorySegment;

/** The result of a join, as two read-only columns of row ids in one block. A column that the shape does not fill is empty. */
public record CollectedRows(long size, MemorySegment left, MemorySegment right, Block block) {
    public boolean isAlive() {
        return block.memory().scope().isAlive();
    }
}

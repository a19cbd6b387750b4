package io.lanework.kernels.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Small blocks that are left to the garbage collector, and used again until it comes. A confined arena would be the cheapest, but
 * changes how C2 compiles all segment code in the JVM, and closing a shared one stops every thread.
 */
final class CollectedBlocks {
    /** For calls without a workspace. */
    static final CollectedBlocks FOR_CALLS = new CollectedBlocks();

    /** A workspace keeps its blocks, so it must not use up the allowance of the others. */
    static final CollectedBlocks FOR_POOLS = new CollectedBlocks();

    /** Touching a larger block for the first time costs more than closing its arena. */
    private static final long MAX_BYTES = 1 << 20;

    /** The collector's memory counts against {@code -XX:MaxDirectMemorySize}, which the host may need for itself. */
    private final BufferRecycler<MemorySegment> recycler = new BufferRecycler<>(8 << 20);

    private static volatile boolean directMemoryIsFull;

    private CollectedBlocks() {}

    Block allocate(long bytes) {
        if (bytes <= MAX_BYTES && !directMemoryIsFull) {
            long size = Long.highestOneBit(2 * bytes - 1);
            try {
                MemorySegment memory = recycler.lend(size, () -> Arena.ofAuto().allocate(size, Block.ALIGNMENT));
                if (memory != null) {
                    return new Block(memory, bytes, () -> recycler.takeBack(memory, size));
                }
            } catch (OutOfMemoryError e) {
                directMemoryIsFull = true;
            }
        }
        return Block.allocate(bytes, Arena.ofShared());
    }
}

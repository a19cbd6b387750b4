package io.lanework.hash.internal.scheme;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;

/** One hash table's memory, and what all its handles must agree on. */
public final class TableMemory {
    /** Differs from the seed that joins partition by, so that a partition's keys spread over its whole table. */
    static final long FIRST_SEED = 0x2545F4914F6CDD1DL;

    public static final TableMemory NONE = new TableMemory(MemorySegment.NULL, false, 0, FIRST_SEED, 1);

    final MemorySegment memory;

    /** Whether the memory allows {@code Unchecked} access. */
    final boolean isOwn;

    /** The number of keys that the memory was sized for. */
    final long capacity;

    final long seed;

    /** A power of two of them, for the schemes that move keys about while others insert. */
    final Object[] latches;

    /** For a scheme that hands out its memory piece by piece. */
    final AtomicInteger handedOut = new AtomicInteger();

    /** In an array, the key of slot 0, which depends on the partition. All workers write the same. */
    long firstKey;

    /** While this is set, inserts only announce their keys. */
    boolean surveying;

    TableMemory(MemorySegment memory, boolean isOwn, long capacity, long seed, int workers) {
        this.isOwn = isOwn;
        this.memory = memory;
        this.capacity = capacity;
        this.seed = seed;
        latches = new Object[workers == 1 ? 0 : Math.min(4 * Integer.highestOneBit(workers), 64)];
        for (int i = 0; i < latches.length; i++) {
            latches[i] = new Object();
        }
    }

    /** Whether several workers insert at once. */
    boolean isShared() {
        return latches.length > 0;
    }
}

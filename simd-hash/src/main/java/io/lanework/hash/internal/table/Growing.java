package io.lanework.hash.internal.table;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/** Native memory that keeps its contents as it grows. */
final class Growing {
    private final Operation owner;
    private MemorySegment memory = MemorySegment.NULL;

    Growing(Operation owner) {
        this.owner = owner;
    }

    MemorySegment memory() {
        return memory;
    }

    /** Makes room for {@code bytes}, keeps the first {@code used}, and returns the memory. A failure changes nothing. */
    MemorySegment reserve(long used, long bytes) {
        if (bytes > memory.byteSize()) {
            MemorySegment larger = owner.allocate(Math.max(bytes, 2 * memory.byteSize()));
            Segments.copy(memory, 0, larger, 0, used, 1);
            owner.release(memory);
            memory = larger;
        }
        return memory;
    }
}

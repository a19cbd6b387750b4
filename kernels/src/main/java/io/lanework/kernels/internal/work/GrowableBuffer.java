package io.lanework.kernels.internal.work;

import java.lang.foreign.MemorySegment;

/** Native memory that keeps its contents as it grows. */
public final class GrowableBuffer {
    private final Operation owner;
    private MemorySegment memory = MemorySegment.NULL;

    public GrowableBuffer(Operation owner) {
        this.owner = owner;
    }

    public MemorySegment memory() {
        return memory;
    }

    /** Makes room for {@code bytes}, keeps the first {@code used}, and returns the memory. A failure changes nothing. */
    public MemorySegment reserve(long used, long bytes) {
        if (bytes > memory.byteSize()) {
            MemorySegment larger = owner.allocate(Math.max(bytes, 2 * memory.byteSize()));
            try {
                owner.copy(memory.asSlice(0, used), larger);
            } catch (RuntimeException e) {
                owner.release(larger);
                throw e;
            }
            owner.release(memory);
            memory = larger;
        }
        return memory;
    }
}

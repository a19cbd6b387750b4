package io.lanework.kernels.internal.work;

import java.lang.foreign.MemorySegment;

/** Scratch memory that grows as it is needed, with or without its contents. */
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
            MemorySegment larger = owner.memory.allocate(Math.max(bytes, 2 * memory.byteSize()));
            try {
                owner.workers.copy(memory.asSlice(0, used), larger);
            } catch (RuntimeException e) {
                owner.memory.release(larger);
                throw e;
            }
            owner.memory.release(memory);
            memory = larger;
        }
        return memory;
    }

    /** Returns at least {@code bytes} of memory for a new task. The contents are lost if it has to grow. */
    public MemorySegment atLeast(long bytes) {
        if (memory.byteSize() < bytes) {
            release();
            memory = owner.memory.allocate(
                    bytes + Math.min(bytes / 10, 1 << 20)); // the next task may be a little larger
        }
        return memory;
    }

    public void release() {
        owner.memory.release(memory);
        memory = MemorySegment.NULL;
    }
}

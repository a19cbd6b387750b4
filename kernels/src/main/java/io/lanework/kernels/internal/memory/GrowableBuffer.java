package io.lanework.kernels.internal.memory;

import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;

/** Scratch memory that grows as it is needed, with or without its contents. */
public final class GrowableBuffer {
    private final Operation owner;
    private final boolean maySpill;
    private MemorySegment memory = MemorySegment.NULL;

    /** Whether someone may still read the present block, which must then outlast a move to a larger one. */
    private boolean isLent;

    public GrowableBuffer(Operation owner) {
        this(owner, false);
    }

    /** @param maySpill whether it is allocated as by {@link SpillSpace#allocate} */
    public GrowableBuffer(Operation owner, boolean maySpill) {
        this.owner = owner;
        this.maySpill = maySpill;
    }

    private MemorySegment allocate(long bytes) {
        return maySpill ? owner.spill().allocate(bytes) : owner.memory.allocate(bytes);
    }

    public MemorySegment memory() {
        return memory;
    }

    /** Keeps the present block for as long as the owner lasts. All such blocks together are smaller than the last. */
    public void lend() {
        isLent = true;
    }

    /** Makes room for {@code bytes}, keeps the first {@code used}, and returns the memory. A failure changes nothing. */
    public MemorySegment reserve(long used, long bytes) {
        if (bytes > memory.byteSize()) {
            MemorySegment larger = allocate(Math.max(bytes, 2 * memory.byteSize()));
            try {
                owner.workers.copy(memory.asSlice(0, used), larger);
            } catch (RuntimeException e) {
                owner.memory.release(larger);
                throw e;
            }
            owner.memory.release(isLent ? MemorySegment.NULL : memory);
            isLent = false;
            memory = larger;
        }
        return memory;
    }

    /** Returns at least {@code bytes} of memory for a new task. The contents are lost if it has to grow. */
    public MemorySegment atLeast(long bytes) {
        if (memory.byteSize() < bytes) {
            release();
            memory = allocate(bytes + Math.min(bytes / 10, 1 << 20)); // the next task may be a little larger
        }
        return memory;
    }

    public void release() {
        owner.memory.release(memory);
        memory = MemorySegment.NULL;
    }
}

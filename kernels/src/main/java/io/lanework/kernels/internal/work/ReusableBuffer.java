package io.lanework.kernels.internal.work;

import java.lang.foreign.MemorySegment;

/** Scratch memory that one worker reuses for tasks of different sizes. */
public final class ReusableBuffer {
    private final Operation operation;
    private MemorySegment memory = MemorySegment.NULL;

    public ReusableBuffer(Operation operation) {
        this.operation = operation;
    }

    /** Returns at least {@code bytes} of memory. The contents are lost if it has to grow. */
    public MemorySegment atLeast(long bytes) {
        if (memory.byteSize() < bytes) {
            release();
            memory = operation.allocate(bytes + Math.min(bytes / 10, 1 << 20)); // the next task may be a little larger
        }
        return memory;
    }

    public void release() {
        operation.release(memory);
        memory = MemorySegment.NULL;
    }
}

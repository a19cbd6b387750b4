package io.lanework.kernels.internal.column;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * Presents any segment to kernels as native memory, a batch at a time. Native memory is shown where it lies; heap memory
 * passes through a buffer that stays in L1. One worker uses a window.
 */
public final class NativeWindow {
    private final MemorySegment segment;
    private final MemorySegment memory;
    private final int width;

    public NativeWindow(MemorySegment segment, int width, Operation operation) {
        this.segment = segment;
        this.width = width;
        memory = segment.isNative()
                ? segment
                : operation.memory.allocate(Math.min(segment.byteSize(), (long) Segments.BATCH * width));
    }

    /** Returns a native segment itself, or else a native copy of all of it, for kernels that read at random. */
    public static MemorySegment nativeInput(MemorySegment segment, Operation operation) {
        return segment.isNative()
                ? segment
                : operation.workers.copy(segment, operation.spill().allocate(segment.byteSize()));
    }

    /** Copies a native stand-in to a heap segment. A native segment has stood for itself. */
    public static void deliver(MemorySegment standIn, MemorySegment segment) {
        if (!segment.isNative()) {
            segment.copyFrom(standIn);
        }
    }

    /** The rows that one kernel call between two windows may take: many batches, if neither has a buffer. */
    public static int step(NativeWindow in, NativeWindow out) {
        return in.segment.isNative() && out.segment.isNative() ? 16 * Segments.BATCH : Segments.BATCH;
    }

    /** The native memory that the indexes of this window refer to. */
    public MemorySegment memory() {
        return memory;
    }

    /** Makes a batch readable, and returns the index of its first element. */
    public long read(long first, int count) {
        if (!segment.isNative()) {
            Segments.copy(segment, first, memory, 0, count, width);
        }
        return indexOf(first);
    }

    /** Returns where to write the batch that starts at {@code first}, before {@link #flush}. */
    public long indexOf(long first) {
        return segment.isNative() ? first : 0;
    }

    public void flush(long first, int count) {
        if (!segment.isNative()) {
            Segments.copy(memory, 0, segment, first, count, width);
        }
    }
}

package io.lanework.joins.internal.inequality;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** Arrays of ints in scratch memory. */
final class Ints {
    private Ints() {}

    static MemorySegment allocate(long count, Operation operation) {
        return operation.memory.allocate(count * Integer.BYTES);
    }

    /** @param value 0 or -1 */
    static MemorySegment filled(long count, int value, Operation operation) {
        return operation.workers.fill(allocate(count, operation), (byte) value, operation.workers.countFor(count / 16));
    }

    /** As {@link #filled}, by the one worker that will use it. */
    static MemorySegment filledAlone(long count, int value, Operation operation) {
        return operation.workers.fill(allocate(count, operation), (byte) value, 1);
    }

    static int get(MemorySegment ints, long index) {
        return NativeMemory.getInt(Segments.asNative(ints), index * Integer.BYTES);
    }

    static void set(MemorySegment ints, long index, int value) {
        NativeMemory.setInt(Segments.asNative(ints), index * Integer.BYTES, value);
    }

    /** Adds one to an element, and returns what it was. */
    static int increment(MemorySegment ints, long index) {
        int before = get(ints, index);
        set(ints, index, before + 1);
        return before;
    }
}

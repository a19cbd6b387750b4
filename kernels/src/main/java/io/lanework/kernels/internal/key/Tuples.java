package io.lanework.kernels.internal.key;

import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;

/**
 * Keys and the payloads that travel with them, as two columns.
 *
 * @param payloadWidth 4 or 8, or 0 if there are none
 */
public record Tuples(MemorySegment keys, int keyWidth, MemorySegment payloads, int payloadWidth) {
    public static Tuples allocate(long count, int keyWidth, int payloadWidth, Operation operation) {
        return new Tuples(
                operation.memory.allocate(count * keyWidth),
                keyWidth,
                operation.memory.allocate(count * payloadWidth),
                payloadWidth);
    }

    public static Tuples ofKeys(MemorySegment keys, int keyWidth) {
        return new Tuples(keys, keyWidth, MemorySegment.NULL, 0);
    }

    /** The tuples from {@code from} up to {@code to}. */
    public Tuples slice(long from, long to) {
        return new Tuples(
                keys.asSlice(from * keyWidth, (to - from) * keyWidth),
                keyWidth,
                payloads.asSlice(from * payloadWidth, (to - from) * payloadWidth),
                payloadWidth);
    }

    public long count() {
        return keys.byteSize() / keyWidth;
    }

    public void release(Operation operation) {
        operation.memory.release(keys);
        operation.memory.release(payloads);
    }
}

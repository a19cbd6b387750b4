package io.lanework.radix.internal;

import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/**
 * Keys and the payloads that travel with them, as two columns.
 *
 * @param payloadWidth 4 or 8, or 0 if there are none
 */
public record Tuples(MemorySegment keys, int keyWidth, MemorySegment payloads, int payloadWidth) {
    public static Tuples allocate(long count, int keyWidth, int payloadWidth, Operation operation) {
        return new Tuples(
                operation.allocate(count * keyWidth), keyWidth, operation.allocate(count * payloadWidth), payloadWidth);
    }

    public long count() {
        return keys.byteSize() / keyWidth;
    }

    public void release(Operation operation) {
        operation.release(keys);
        operation.release(payloads);
    }
}

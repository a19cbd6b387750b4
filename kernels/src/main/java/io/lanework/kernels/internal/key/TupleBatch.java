package io.lanework.kernels.internal.key;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.Gather;
import java.lang.foreign.MemorySegment;

/** A batch of keys and payloads: where they lie in native memory. Its reader moves it along, so that no batch allocates. */
public final class TupleBatch {
    public MemorySegment keys = MemorySegment.NULL;
    public long firstKey;
    public MemorySegment payloads = MemorySegment.NULL;
    public long firstPayload;
    public int size;

    /** The row of the source at which the batch was read. */
    public int firstRow;

    /** Returns a batch with memory of its own, for a source of so many rows with int payloads. */
    public static TupleBatch allocate(int rows, int keyWidth, Operation operation) {
        TupleBatch batch = new TupleBatch();
        batch.keys = operation.memory.allocate((long) Segments.batch(0, rows) * keyWidth);
        batch.payloads = operation.memory.allocate((long) Segments.batch(0, rows) * Integer.BYTES);
        return batch;
    }

    /** Fills a batch that was {@linkplain #allocate allocated} with the tuples at some places of another, and returns it. */
    public TupleBatch pick(TupleBatch from, int[] places, int count, int keyWidth, boolean withPayloads) {
        Gather.pick(from.keys, from.firstKey, places, count, keyWidth, keys, 0);
        if (withPayloads) {
            Gather.pick(from.payloads, from.firstPayload, places, count, Integer.BYTES, payloads, 0);
        }
        firstRow = from.firstRow;
        size = count;
        return this;
    }

    /** Moves to {@code count} native tuples, from index {@code first} on, and returns itself. */
    public TupleBatch at(Tuples tuples, long first, int count) {
        keys = tuples.keys();
        payloads = tuples.payloads();
        firstKey = firstPayload = first;
        size = count;
        return this;
    }

    /** Becomes another batch but for its keys, and returns itself. */
    public TupleBatch withKeys(TupleBatch other, MemorySegment otherKeys, long first) {
        withKeysOf(other);
        keys = otherKeys;
        firstKey = first;
        payloads = other.payloads;
        firstPayload = other.firstPayload;
        return this;
    }

    /** Becomes another batch but for its payloads, and returns itself. */
    public TupleBatch withKeysOf(TupleBatch other) {
        keys = other.keys;
        firstKey = other.firstKey;
        firstRow = other.firstRow;
        size = other.size;
        return this;
    }

    /** Whether no key is less than the one before. */
    public boolean ascends(int keyWidth) {
        MemorySegment pinned = Segments.asNative(keys);
        for (int i = 1; i < size; i++) {
            if (Segments.get(pinned, keyWidth, firstKey + i - 1) > Segments.get(pinned, keyWidth, firstKey + i)) {
                return false;
            }
        }
        return true;
    }
}

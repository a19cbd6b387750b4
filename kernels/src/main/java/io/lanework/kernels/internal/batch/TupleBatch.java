package io.lanework.kernels.internal.batch;

import io.lanework.kernels.internal.Segments;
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

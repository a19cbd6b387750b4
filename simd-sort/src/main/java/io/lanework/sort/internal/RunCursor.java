package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** A position in a sorted run of keys, and in their payloads if they have any. As an output, what is left is the room. */
public final class RunCursor {
    final MemorySegment keys;
    final MemorySegment payloads;
    long at;
    long end;

    public RunCursor(MemorySegment keys, MemorySegment payloads, long at, long end) {
        this.keys = keys;
        this.payloads = payloads;
        this.at = at;
        this.end = end;
    }

    RunCursor(MemorySegment keys, long at, long end) {
        this(keys, MemorySegment.NULL, at, end);
    }

    public long left() {
        return end - at;
    }

    /** Counts those of the next {@code count} keys that are less than {@code key}, and perhaps the equal ones. */
    public long countBefore(long count, int keyWidth, long key, boolean equalToo) {
        long low = 0;
        for (long high = count; low < high; ) {
            long middle = (low + high) >>> 1;
            long found = Segments.get(keys, keyWidth, at + middle);
            if (found < key || (equalToo && found == key)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    boolean isNative() {
        return keys.isNative() && payloads.isNative();
    }

    RunCursor span(long from, long to) {
        at = from;
        end = to;
        return this;
    }
}

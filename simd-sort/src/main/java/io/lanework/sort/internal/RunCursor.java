package io.lanework.sort.internal;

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

    boolean isNative() {
        return keys.isNative() && payloads.isNative();
    }

    RunCursor span(long from, long to) {
        at = from;
        end = to;
        return this;
    }
}

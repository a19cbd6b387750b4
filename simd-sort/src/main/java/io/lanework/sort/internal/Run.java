package io.lanework.sort.internal;

import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;

/** A position in sorted keys, and in their int payloads if they have any. As an output, what is left is the room. */
public final class Run {
    final MemorySegment keys;
    final MemorySegment payloads;
    long at;
    long end;

    public Run(MemorySegment keys, MemorySegment payloads, long at, long end) {
        this.keys = keys;
        this.payloads = payloads;
        this.at = at;
        this.end = end;
    }

    Run(MemorySegment keys, long at, long end) {
        this(keys, MemorySegment.NULL, at, end);
    }

    public long left() {
        return end - at;
    }

    Run span(long from, long to) {
        at = from;
        end = to;
        return this;
    }

    /** Copies the next {@code count} keys to {@code out}, and advances both. */
    void moveTo(Run out, long count, int keyWidth) {
        Segments.copy(keys, at, out.keys, out.at, count, keyWidth);
        if (payloads.byteSize() > 0) {
            Segments.copy(payloads, at, out.payloads, out.at, count, Integer.BYTES);
        }
        at += count;
        out.at += count;
    }
}

package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** A pattern to search for, in linear time: vectors skip to where it may start, and from there it is matched by Knuth, Morris and Pratt. */
public final class Substring {
    private final byte[] pattern;

    /** For each prefix of the pattern, the length of the longest shorter prefix that it ends with. */
    private final int[] borders;

    /** Takes at least one byte. */
    public Substring(byte[] pattern) {
        this.pattern = pattern;
        borders = new int[pattern.length + 1];
        for (int i = 1; i < pattern.length; i++) {
            borders[i + 1] = advance(borders[i], pattern[i]);
        }
    }

    int length() {
        return pattern.length;
    }

    private int advance(int matched, byte next) {
        while (matched > 0 && pattern[matched] != next) {
            matched = borders[matched];
        }
        return pattern[matched] == next ? matched + 1 : 0;
    }

    /** Where the first occurrence between two places of native memory ends, or -1. */
    long endIn(MemorySegment data, long from, long to, ByteSearch kernel) {
        data = Segments.asNative(data);
        int last = pattern.length - 1;
        int matched = 0;
        for (long at = from; at < to; at++) {
            if (matched == 0) {
                at = kernel.next(data, at, to - last, pattern[0], pattern[last], last);
                if (at >= to - last) {
                    break;
                }
            }
            matched = advance(matched, NativeMemory.getByte(data, at));
            if (matched > last) {
                return at + 1;
            }
        }
        return -1;
    }
}

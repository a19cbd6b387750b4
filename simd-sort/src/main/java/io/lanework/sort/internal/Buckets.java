package io.lanework.sort.internal;

import io.lanework.kernels.internal.column.Bitmap;
import java.lang.foreign.MemorySegment;

/** The keys of a piece, grouped by the leading bits of their distance from the least. */
public final class Buckets {
    /** A power of two, so that a mask stands in for the bounds check. */
    final char[] places;

    MemorySegment keys = MemorySegment.NULL;
    long least;
    int shift;
    int count;

    Buckets(int most) {
        places = new char[most];
    }

    /** Covers the keys from {@code least} to {@code greatest} with at most {@code wanted} buckets, and over a quarter as many. */
    void cover(long least, long greatest, int wanted) {
        int bits = Integer.numberOfTrailingZeros(Integer.highestOneBit(Math.min(wanted, places.length)));
        this.least = least;
        shift = Math.max(0, Bitmap.bitsFor(greatest - least) - bits);
        count = of(greatest) + 1;
    }

    int of(long key) {
        return (int) ((key - least) >>> shift);
    }

    /** Turns the size of each bucket into its end, and returns the bitwise or of the sizes. */
    int accumulate() {
        int sizes = 0;
        for (int bucket = 0, end = 0; bucket < count; bucket++) {
            sizes |= places[bucket];
            end += places[bucket];
            places[bucket] = (char) end;
        }
        return sizes;
    }
}

package io.lanework.sort.internal;

import io.lanework.kernels.internal.simd.Twins;
import java.lang.foreign.MemorySegment;

/** Keys to sort in place, with the kernels for their type and storage. */
record Keys<D>(D data, int width, Twins<SortKernel<D>> twins) {
    static Keys<MemorySegment> of(MemorySegment nativeKeys, int width) {
        return new Keys<>(nativeKeys, width, width == Integer.BYTES ? IntSort.TWINS : LongSort.TWINS);
    }

    long least() {
        return width == Integer.BYTES ? Integer.MIN_VALUE : Long.MIN_VALUE;
    }

    long greatest() {
        return ~least();
    }
}

package io.lanework.joins.internal.spec;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * Some of the caller's rows of a side, which have taken its place.
 *
 * @param ids for each, its id among the caller's rows; as native ints that ascend. It is empty if nothing asks for them.
 * @param hasOutput whether the selected columns were cut down too. Otherwise they are the caller's, and go by these ids.
 */
public record Subset(MemorySegment ids, boolean hasOutput) {
    /** Replaces rows of the subset by the caller's ids. A -1 stays. */
    public void restore(int[] rows, int count) {
        Inlining.standAlone();
        MemorySegment callers = Segments.asNative(ids);
        for (int i = 0; callers.byteSize() > 0 && i < count; i++) {
            rows[i] = NativeMemory.getInt(callers, 4L * Math.max(rows[i], 0)) | Bits.maskIfNegative(rows[i]);
        }
    }
}

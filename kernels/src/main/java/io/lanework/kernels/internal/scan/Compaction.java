package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** The kernel that keeps the values of a batch whose bit is set. */
public interface Compaction {
    static KernelDispatch<Compaction> of(int width) {
        return width == Integer.BYTES ? IntCompaction.DISPATCH : LongCompaction.DISPATCH;
    }

    /**
     * Writes the kept values from {@code at} on, and returns where they end. May work in place.
     *
     * @param bits bit {@code i} selects value {@code first + i}; the last word is clear past {@code count}
     * @param end how far {@code out} may be overwritten with anything
     */
    long keep(MemorySegment values, long first, int count, long[] bits, MemorySegment out, long at, long end);

    static void warmUp(Compaction kernel, WarmUpData data, int count) {
        long[] bits = data.randomLongs();
        for (int word = 0; count % 8 == 0 && word < Segments.BATCH / Long.SIZE; word++) {
            bits[word] &= 1;
        }
        kernel.keep(
                data.random, 0, ((count + 63) & -64) * 4, bits, data.spare, 0, count % 4 == 1 ? count : Segments.BATCH);
    }
}

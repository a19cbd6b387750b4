package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** The kernel that gives the null rows of a batch their results, after all rows were hashed alike. */
public interface Blend {
    static KernelDispatch<Blend> of(int width) {
        return width == Integer.BYTES ? IntBlend.DISPATCH : LongBlend.DISPATCH;
    }

    /** Writes one value to every row. C2 vectorizes this. */
    static void fill(long value, int width, int count, MemorySegment out, long at) {
        out = Segments.asNative(out);
        for (int i = 0; i < count; i++) {
            Segments.set(out, width, at + i, value);
        }
    }

    /** Writes element {@code i} of {@code others} to each row {@code i} whose bit in {@code present} is clear. */
    void replaceNulls(long[] present, int count, MemorySegment others, MemorySegment out, long at);

    static void warmUp(Blend kernel, WarmUpData data, int count) {

        kernel.replaceNulls(data.randomLongs(), 3 * count, data.random, data.spare, 0);
    }
}

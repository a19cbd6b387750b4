package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/**
 * One hash function for byte strings. Scalar kernels take a row at a time, and spend most of a short row's time on
 * branches that its length decides. Vector kernels take a row to a lane, and mask off the lanes whose rows have ended.
 * Loops over one row end on {@code !=}, which keeps C2 from preparing them for a long run.
 */
public interface BytesKernel {
    /** Replaces the hash at {@code at + i}, for each row {@code i} of a part of the current run, by the row's hash seeded by it. */
    void chain(ByteRows rows, int from, int to, MemorySegment hashes, long at);

    /** Whether it takes a run {@linkplain ByteRows#nextWithGaps with gaps}. */
    default boolean takesGaps() {
        return false;
    }

    static BytesKernel pickingFrom(KernelDispatch<BytesKernel> dispatch) {
        return (rows, from, to, hashes, at) -> dispatch.pick(to - from).chain(rows, from, to, hashes, at);
    }

    static void warmUp(BytesKernel kernel, WarmUpData data, int count) {
        kernel.chain(ByteRows.forWarmUp(data.random, count), 0, count, data.spare, 0);
    }
}

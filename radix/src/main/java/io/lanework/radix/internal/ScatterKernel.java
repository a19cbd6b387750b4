package io.lanework.radix.internal;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Kernels that move tuples of one shape. A <em>slot</em> holds one tuple in a write-combine buffer: a bare key, or two
 * halves as wide as the wider of key and payload, each with its value at the low end.
 */
interface ScatterKernel {
    List<KernelDispatch<ScatterKernel>> ALL = List.of(
            IntScatter0.DISPATCH,
            IntScatter4.DISPATCH,
            IntScatter8.DISPATCH,
            LongScatter0.DISPATCH,
            LongScatter4.DISPATCH,
            LongScatter8.DISPATCH);

    static KernelDispatch<ScatterKernel> of(Tuples shape) {
        return ALL.get(shape.keyWidth() / 8 * 3 + shape.payloadWidth() / 4);
    }

    /** Stores each tuple at its partition's cursor, and advances that. Overwrites the digits. Always scalar: segments have no scatter instruction. */
    void scatter(TupleBatch batch, int[] digits, int[] cursors, Tuples out);

    /** Lays the tuples from {@code from} on out as slots. Bare keys are slots already, and stay in the batch. */
    void pack(TupleBatch batch, int from, long[] packed);

    /** Stores the packed tuples from {@code from} on in their buffers, and returns the first that fills one, or -1. */
    int buffer(TupleBatch batch, int[] digits, int from, WriteCombiningWriter writer);

    /** Copies consecutive slots to the output. */
    void flush(MemorySegment buffers, int firstSlot, int count, Tuples out, int at);

    /**
     * Sorts the first {@code to} tuples by insertion. Stops at a tuple that would move more than
     * {@code reach} places, and returns how far it got.
     *
     * @param next the first tuple that may be out of order, which is not the first of all
     */
    int insert(Tuples tuples, int next, int to, int reach);

    static void warmUp(ScatterKernel kernel, WarmUpData data, int count) {
        TupleBatch batch = new TupleBatch();
        batch.keys = data.random;
        batch.payloads = data.random;
        batch.size = 2 * count - 1;
        long[] packed = data.longs(0);
        kernel.pack(batch, 0, packed);

        Tuples out = new Tuples(data.spare, 8, data.spare, 8);
        kernel.flush(data.random, 0, count / 8, out, 0);
        kernel.flush(data.random, 0, 4 * count, out, 0);
    }
}

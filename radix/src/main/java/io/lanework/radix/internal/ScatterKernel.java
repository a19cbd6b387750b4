package io.lanework.radix.internal;

import io.lanework.kernels.internal.simd.Twins;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Kernels that move tuples of one shape. Only {@link #flush} has a vector form. */
interface ScatterKernel {
    List<Twins<ScatterKernel>> ALL = List.of(
            IntScatter0.TWINS,
            IntScatter4.TWINS,
            IntScatter8.TWINS,
            LongScatter0.TWINS,
            LongScatter4.TWINS,
            LongScatter8.TWINS);

    static Twins<ScatterKernel> of(Tuples shape) {
        return ALL.get(shape.keyWidth() / 8 * 3 + shape.payloadWidth() / 4);
    }

    /** Stores each tuple at its partition's cursor, and advances that. */
    void scatter(Batch batch, int[] digits, int[] cursors, Tuples out);

    /** Buffers the tuples from {@code from} on until the writer's queue is full, and returns how far it got. */
    int buffer(Batch batch, int[] digits, int from, CombiningWriter writer);

    /** Copies the first {@code count} queued buffers to their targets. */
    void flush(CombiningWriter writer, int count);

    /** Copies part of a buffer to the output. */
    void drain(MemorySegment buffers, int firstSlot, int count, Tuples out, int at);

    static void drill(ScatterKernel kernel, MemorySegment random, MemorySegment spare, int count) {
        CombiningWriter writer = new CombiningWriter(0, new Tuples(spare, 8, spare, 8), random);
        kernel.flush(writer, count % (CombiningWriter.QUEUE + 1));
    }
}

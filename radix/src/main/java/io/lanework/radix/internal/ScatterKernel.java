package io.lanework.radix.internal;

import io.lanework.kernels.internal.simd.Twins;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Kernels that move tuples of one shape. Only {@link #flush} has a vector form: segments have no scatter. */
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

    /** Stores each tuple at its place in the output. */
    void scatter(Batch batch, int[] places, Tuples out);

    /** Stores the tuples from {@code from} up to {@code to} in their slots. */
    void buffer(Batch batch, int[] slots, int from, int to, MemorySegment buffers);

    /** Brings the targets of the lines into the cache. */
    void fetch(Lines lines, Tuples out);

    /** Copies the lines to their targets. */
    void flush(MemorySegment buffers, Lines lines, Tuples out);

    /** Copies any slots to the output. */
    void drain(MemorySegment buffers, int firstSlot, int count, Tuples out, int at);

    /**
     * Sorts the tuples from {@code from} up to {@code to} by insertion, as the unsigned numbers {@code key - base}.
     * Stops at a tuple that would move more than {@code reach} places, and returns how far it got.
     *
     * @param next the first tuple that may be out of order, past {@code from}
     */
    int insert(Tuples tuples, int from, int next, int to, long base, int reach);

    static void drill(ScatterKernel kernel, MemorySegment random, MemorySegment spare, int count) {
        Lines lines = new Lines(64);
        for (int line = 0; line < count / 4; line++) {
            lines.add(line * Lines.TUPLES, line * Lines.TUPLES);
        }
        kernel.flush(random, lines, new Tuples(spare, 8, spare, 8));
    }
}

package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.scan.Scan;
import java.lang.foreign.MemorySegment;

/**
 * Reads one segment's values at random, where they lie. Always scalar: segments have no gather instruction, and that
 * for arrays is no faster than a loop.
 */
interface Gather {
    /** Writes the values at a batch of row ids. Row ids and output are native. */
    void gather(MemorySegment rows, long first, int count, MemorySegment out, long at);

    static Gather from(MemorySegment values, int width) {
        if (values.isNative()) {
            return width == 16
                    ? (rows, first, count, out, at) -> gatherPairs(values, rows, first, count, out, at)
                    : (rows, first, count, out, at) ->
                            Scan.of(width).pick(0).gather(values, rows, first, count, out, at);
        }
        long base = values.address() / width;
        return switch (values.address() % width == 0 ? values.heapBase().orElse(null) : null) {
            case int[] array when width == Integer.BYTES -> new IntArrayGather(array, base);
            case float[] array when width == Integer.BYTES -> new FloatArrayGather(array, base);
            case long[] array when width == Long.BYTES -> new LongArrayGather(array, base);
            case double[] array when width == Long.BYTES -> new DoubleArrayGather(array, base);
            case null, default ->
                (rows, first, count, out, at) -> gatherAny(values, width, rows, first, count, out, at);
        };
    }

    private static void gatherPairs(
            MemorySegment values, MemorySegment rows, long first, int count, MemorySegment out, long at) {
        values = Segments.asNative(values);
        rows = Segments.asNative(rows);
        out = Segments.asNative(out);
        for (int i = 0; i < count; i++) {
            long from = 16L * rows.get(Segments.INT, (first + i) * Integer.BYTES);
            out.set(Segments.LONG, 16 * (at + i), values.get(Segments.LONG, from));
            out.set(Segments.LONG, 16 * (at + i) + Long.BYTES, values.get(Segments.LONG, from + Long.BYTES));
        }
    }

    private static void gatherAny(
            MemorySegment values, int width, MemorySegment rows, long first, int count, MemorySegment out, long at) {
        for (int i = 0; i < count; i++) {
            Segments.copy(values, rows.getAtIndex(Segments.INT, first + i), out, at + i, 1, width);
        }
    }
}

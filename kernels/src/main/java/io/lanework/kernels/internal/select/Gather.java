package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * Reads one segment's values at random, where they lie. Always scalar: segments have no gather instruction, and that
 * for arrays is no faster than a loop.
 */
public interface Gather {
    /** Writes the values at a batch of row ids. Row ids and output are native. */
    void gather(MemorySegment rows, long first, int count, MemorySegment out, long at);

    /** One worker's gather from a column of fixed width and any encoding. Booleans, bytes and shorts come as such; see {@link NarrowGather}. */
    static Gather from(ColumnData column, int maxRows, Operation operation) {
        if (column.isNarrow()) {
            return new NarrowGather(column, null, maxRows, operation);
        }
        return column.isFlat()
                ? from(column.values(), column.width())
                : new DictionaryGather(column, maxRows, operation);
    }

    static Gather from(MemorySegment values, int width) {
        if (values.isNative()) {
            return width == 16
                    ? strided(values, width, width)
                    : width == Long.BYTES ? new LongGather(values) : new IntGather(values);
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

    /** Reads values that lie {@code stride} bytes apart in native memory. */
    static Gather strided(MemorySegment values, int width, long stride) {
        return width == Integer.BYTES
                ? (rows, first, count, out, at) -> gatherInts(values, stride, rows, first, count, out, at)
                : (rows, first, count, out, at) -> gatherWords(values, width, stride, rows, first, count, out, at);
    }

    private static void gatherInts(
            MemorySegment values, long stride, MemorySegment rows, long first, int count, MemorySegment out, long at) {
        values = Segments.asNative(values);
        rows = Segments.asNative(rows);
        out = Segments.asNative(out);
        for (int i = 0; i < count; i++) {
            NativeMemory.setInt(
                    out,
                    4 * (at + i),
                    NativeMemory.getInt(values, stride * NativeMemory.getInt(rows, 4 * (first + i))));
        }
    }

    private static void gatherWords(
            MemorySegment values,
            long width,
            long stride,
            MemorySegment rows,
            long first,
            int count,
            MemorySegment out,
            long at) {
        values = Segments.asNative(values);
        rows = Segments.asNative(rows);
        out = Segments.asNative(out);
        for (long word = 0; word < width; word += Long.BYTES) {
            for (int i = 0; i < count; i++) {
                NativeMemory.setLong(
                        out,
                        width * (at + i) + word,
                        NativeMemory.getLong(values, stride * NativeMemory.getInt(rows, 4 * (first + i)) + word));
            }
        }
    }

    /** Copies the values {@code first + places[i]}, of 4, 8 or 16 bytes, from any memory to native memory. */
    static void pick(MemorySegment in, long first, int[] places, int count, long width, MemorySegment out, long at) {
        Inlining.standAlone();
        out = Segments.asNative(out);
        for (int i = 0; width == Integer.BYTES && i < count; i++) {
            out.set(Segments.INT, 4 * (at + i), (int) Segments.read(in, Integer.BYTES, 4 * (first + places[i])));
        }
        for (long word = 0; word + Long.BYTES <= width; word += Long.BYTES) {
            for (int i = 0; i < count; i++) {
                NativeMemory.setLong(
                        out,
                        width * (at + i) + word,
                        Segments.read(in, Long.BYTES, width * (first + places[i]) + word));
            }
        }
    }

    /** Takes any kind of memory. */
    static void gatherAny(
            MemorySegment values, int width, MemorySegment rows, long first, int count, MemorySegment out, long at) {
        for (int i = 0; i < count; i++) {
            Segments.copy(values, rows.getAtIndex(Segments.INT, first + i), out, at + i, 1, width);
        }
    }
}

package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One worker's values of up to {@link #ROWS} rows, of any type but binary. Integers and booleans are held as longs,
 * floats as the bits of doubles, and an {@code INT128} as two longs, the low one first.
 */
final class Lanes {
    /** Three arrays of so many longs leave most of L1 to the columns, and cost a small call little to allocate. */
    static final int ROWS = 512;

    final long[] values;

    /** A bit for each row that is not null. The values of the others are arbitrary. */
    final long[] present = new long[ROWS / Long.SIZE];

    private final int capacity;
    private int @Nullable [] ints;

    /** Makes room for the first rows of a column, in the widest type that they pass through. */
    Lanes(int rows, int longsPerValue) {
        capacity = Math.clamp(rows, 1, ROWS);
        values = new long[capacity * longsPerValue];
        Arrays.fill(present, -1);
    }

    static int longsPerValue(ColumnType type) {
        return type == ColumnType.INT128 ? 2 : 1;
    }

    boolean isPresent(int index) {
        return (present[index >>> 6] >>> index & 1) != 0;
    }

    /** Reads values from {@code memory}, where those of fewer than four bytes lie as ints. */
    void load(ColumnType type, MemorySegment memory, long first, int count) {
        if (type.byteSize() >= Long.BYTES) {
            MemorySegment.copy(memory, Segments.LONG, first * type.byteSize(), values, 0, count * longsPerValue(type));
            return;
        }
        int[] narrow = ints();
        MemorySegment.copy(memory, Segments.INT, first * Integer.BYTES, narrow, 0, count);
        if (type == ColumnType.FLOAT) {
            widenFloats(narrow, values, count);
        } else {
            widen(narrow, values, count);
        }
    }

    /** Writes values of at least four bytes to a column's memory. */
    void store(ColumnType type, MemorySegment memory, long first, int count) {
        if (type.byteSize() >= Long.BYTES) {
            MemorySegment.copy(values, 0, memory, Segments.LONG, first * type.byteSize(), count * longsPerValue(type));
        } else {
            toInts(type, ints(), count);
            MemorySegment.copy(ints(), 0, memory, Segments.INT, first * Integer.BYTES, count);
        }
    }

    void toInts(ColumnType type, int[] out, int count) {
        if (type == ColumnType.FLOAT) {
            narrowFloats(values, out, count);
        } else {
            narrow(values, out, count);
        }
    }

    /** Gives every row the first one's value. */
    void repeatFirst(ColumnType type) {
        for (int done = longsPerValue(type); done < values.length; done *= 2) {
            System.arraycopy(values, 0, values, done, Math.min(done, values.length - done));
        }
    }

    private int[] ints() {
        ints = ints == null ? new int[capacity] : ints;
        return ints;
    }

    private static void widen(int[] from, long[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = from[i];
        }
    }

    private static void widenFloats(int[] from, long[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = Double.doubleToRawLongBits(Float.intBitsToFloat(from[i]));
        }
    }

    private static void narrow(long[] from, int[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = (int) from[i];
        }
    }

    private static void narrowFloats(long[] from, int[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = Float.floatToRawIntBits((float) Double.longBitsToDouble(from[i]));
        }
    }
}

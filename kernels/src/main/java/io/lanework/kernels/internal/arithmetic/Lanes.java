package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One worker's values of up to {@link #ROWS} rows, of any type but binary. They are stored and loaded as ints if they
 * have up to four bytes, and otherwise as longs. For computing, all can be widened to {@link #longs}: integers and
 * booleans to their values, and floats to the bits of doubles. An {@code INT128} is two longs, the low one first.
 */
final class Lanes {
    /** A few arrays of so many longs leave most of L1 to the columns, and cost a small call little to allocate. */
    static final int ROWS = 512;

    /** A bit for each row that is not null. The values of the others are arbitrary. */
    final long[] present = new long[ROWS / Long.SIZE];

    private final int capacity;
    private final int longsPerValue;
    private long @Nullable [] longs;
    private int @Nullable [] ints;

    /** Makes room for the first rows of a column, in the widest type that they pass through. */
    Lanes(int rows, int longsPerValue) {
        capacity = Math.clamp(rows, 1, ROWS);
        this.longsPerValue = longsPerValue;
    }

    static int longsPerValue(ColumnType type) {
        return type == ColumnType.INT128 ? 2 : 1;
    }

    long[] longs() {
        longs = longs == null ? new long[capacity * longsPerValue] : longs;
        return longs;
    }

    int[] ints() {
        ints = ints == null ? new int[capacity] : ints;
        return ints;
    }

    boolean isPresent(int index) {
        return ((present[index >>> 6] >>> index) & 1) != 0;
    }

    void presentInBoth(Lanes a, Lanes b) {
        Inlining.standAlone();
        for (int i = 0; i < present.length; i++) {
            present[i] = a.present[i] & b.present[i];
        }
    }

    /** Reads values from {@code memory}, where those of fewer than four bytes lie as ints. */
    void load(ColumnType type, MemorySegment memory, long first, int count) {
        if (type.byteSize() >= Long.BYTES) {
            Segments.copy(memory, Segments.LONG, first * type.byteSize(), longs(), 0, count * longsPerValue(type));
        } else {
            Segments.copy(memory, Segments.INT, first * Integer.BYTES, ints(), 0, count);
        }
    }

    /** Writes values of at least four bytes to a column's memory. */
    void store(ColumnType type, MemorySegment memory, long first, int count) {
        if (type.byteSize() >= Long.BYTES) {
            Segments.copy(longs(), 0, memory, Segments.LONG, first * type.byteSize(), count * longsPerValue(type));
        } else {
            Segments.copy(ints(), 0, memory, Segments.INT, first * Integer.BYTES, count);
        }
    }

    /** Turns values as they are stored into longs. */
    void widen(ColumnType type, int count) {
        if (type == ColumnType.FLOAT) {
            widenFloats(ints(), longs(), count);
        } else if (type.byteSize() < Long.BYTES) {
            widenInts(ints(), longs(), count);
        }
    }

    /** Undoes {@link #widen}, and returns these lanes. */
    Lanes narrow(ColumnType type, int count) {
        if (type == ColumnType.FLOAT) {
            narrowDoubles(longs(), ints(), count);
        } else if (type.byteSize() < Long.BYTES) {
            narrowLongs(longs(), ints(), count);
        }
        return this;
    }

    /** Gives every row the first one's widened value, both as longs and as it is stored. */
    void repeatFirst(ColumnType type) {
        long[] values = longs();
        for (int done = longsPerValue(type); done < values.length; done *= 2) {
            System.arraycopy(values, 0, values, done, Math.min(done, values.length - done));
        }
        narrow(type, capacity);
    }

    private static void widenInts(int[] from, long[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = from[i];
        }
    }

    private static void widenFloats(int[] from, long[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = Double.doubleToRawLongBits(Float.intBitsToFloat(from[i]));
        }
    }

    private static void narrowLongs(long[] from, int[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = (int) from[i];
        }
    }

    private static void narrowDoubles(long[] from, int[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = Float.floatToRawIntBits((float) Double.longBitsToDouble(from[i]));
        }
    }
}

package io.lanework.hash.internal.input;

import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;

/**
 * One worker's cursor over a batch of byte strings, which it shows in runs of rows that lie end to end in native memory.
 * Row {@code i} of the batch has the bytes of {@link #data} from {@code base + offsets[i]} up to {@code base + offsets[i
 * + 1]}. Null rows may be left out.
 */
public abstract class ByteRows {
    /** This many bytes can be read from the start of any row, so that kernels need no branch for short ones. */
    public static final int READABLE = 16;

    private static final long[] MASKS = new long[2 * READABLE];

    static {
        for (int bytes = 1; bytes <= READABLE; bytes++) {
            MASKS[Long.BYTES + bytes] = bytes < Long.BYTES ? (1L << 8 * bytes) - 1 : -1;
        }
    }

    final long[] offsets;
    MemorySegment data = MemorySegment.NULL;
    long base;
    int from;
    int to;

    ByteRows(int rows) {
        offsets = new long[Segments.batch(0, rows) + 1];
    }

    /** The bits of a word that belong to a row with {@code bytes} left, from -8 to 16. */
    public static long mask(int bytes) {
        return MASKS[Long.BYTES + bytes & 2 * READABLE - 1];
    }

    /** The last {@code bytes} bytes of a row, from 0 to 7, as a little-endian number. */
    public static long tail(MemorySegment data, long start, int length, int bytes) {
        int word = Math.max(length - Long.BYTES, 0);
        return Segments.pin(data).get(Segments.LONG, start + word) >>> 8 * (length - bytes - word) & mask(bytes);
    }

    /** Moves to before the first run of a batch. */
    public abstract void load(int fromRow, int count);

    /** Moves to the next run, if there is one. */
    public abstract boolean next();

    public final MemorySegment data() {
        return data;
    }

    public final long base() {
        return base;
    }

    public final long[] offsets() {
        return offsets;
    }

    /** The first row of this run, counted from the start of the batch. */
    public final int from() {
        return from;
    }

    /** The row after this run. */
    public final int to() {
        return to;
    }
}

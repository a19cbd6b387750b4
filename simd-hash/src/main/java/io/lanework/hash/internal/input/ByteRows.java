package io.lanework.hash.internal.input;

import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One worker's cursor over a batch of byte strings, which it shows in runs of rows that lie end to end in native memory.
 * Row {@code i} of the batch has the bytes of {@link #data} from {@code base + offsets[i]} up to {@code base + offsets[i
 * + 1]}. Null rows may be left out.
 */
public abstract class ByteRows {
    /** This many bytes can be read past the end of any row, so that kernels need no branch for its last word. */
    public static final int READABLE = 16;

    private static final long[] MASKS = new long[2 * READABLE];

    static {
        for (int bytes = 1; bytes <= READABLE; bytes++) {
            MASKS[Long.BYTES + bytes] = bytes < Long.BYTES ? (1L << (8 * bytes)) - 1 : -1;
        }
    }

    final long[] offsets;
    MemorySegment data = MemorySegment.NULL;
    long base;
    int from;
    int to;
    private @Nullable StringLanes lanes;

    ByteRows(int rows) {
        offsets = new long[Segments.batch(0, rows) + 1];
    }

    /** The bits of a word that belong to a row with {@code bytes} left, from -8 to 16. */
    public static long mask(int bytes) {
        return MASKS[(Long.BYTES + bytes) & (2 * READABLE - 1)];
    }

    /** The {@code bytes} bytes before {@code end}, from 0 to 7, as a little-endian number. */
    public static long tail(MemorySegment data, long end, int bytes) {
        return Segments.asNative(data).get(Segments.LONG, end - bytes) & mask(bytes);
    }

    /** Returns rows of up to 63 bytes in the memory of a warm-up. Warm-ups take turns, so all get the same object. */
    public static ByteRows forWarmUp(MemorySegment random, int count) {
        ByteRows rows = WarmUpRows.INSTANCE;
        rows.data = random;
        for (int i = 0; i < count; i++) {
            rows.offsets[i + 1] = rows.offsets[i] + (random.get(Segments.BYTE, i) & (count % 2 == 0 ? 15 : 63));
        }
        return rows;
    }

    private static final class WarmUpRows extends ByteRows {
        static final ByteRows INSTANCE = new WarmUpRows();

        WarmUpRows() {
            super(Segments.BATCH);
        }

        @Override
        public void load(int fromRow, int count) {}

        @Override
        public boolean next() {
            return false;
        }
    }

    /** Moves to before the first run of a batch. */
    public abstract void load(int fromRow, int count);

    /** Moves to the next run, if there is one. */
    public abstract boolean next();

    /** Scratch for vector kernels, which keep no state of their own. */
    public final StringLanes lanes() {
        if (lanes == null) {
            lanes = new StringLanes(offsets.length);
        }
        return lanes;
    }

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

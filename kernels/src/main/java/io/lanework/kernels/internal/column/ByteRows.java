package io.lanework.kernels.internal.column;

import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One worker's cursor over a batch of byte strings, which it shows in runs of rows that lie end to end in native memory.
 * Row {@code i} of the batch has the bytes of {@link #data} from {@code base + offsets[i]} up to {@code base + offsets[i
 * + 1]}. Null rows may be left out.
 */
public class ByteRows {
    /** This many bytes can be read past the end of any row, so that kernels need no branch for its last word. */
    public static final int READABLE = 16;

    private static final long[] MASKS = new long[2 * READABLE];

    static {
        for (int bytes = 1; bytes <= READABLE; bytes++) {
            MASKS[Long.BYTES + bytes] = bytes < Long.BYTES ? (1L << (8 * bytes)) - 1 : -1;
        }
    }

    private static final ByteRows FOR_WARM_UP = new ByteRows(Segments.BATCH);

    public final long[] offsets;

    /** Where row {@code i} ends, at {@code i + 1}. These are the {@link #offsets}, except in a run {@linkplain #nextWithGaps with gaps}. */
    public long[] ends;

    public MemorySegment data = MemorySegment.NULL;
    public long base;

    // The first row of this run and the row after it, counted from the start of the batch.
    public int from;
    public int to;

    int count;
    boolean hasGaps;
    private @Nullable StringLanes lanes;

    protected ByteRows(int rows) {
        this(new long[Segments.batch(0, rows) + 1]);
    }

    ByteRows(long[] offsets) {
        this.offsets = offsets;
        ends = offsets;
    }

    /** The bits of a word that belong to a row with {@code bytes} left, from -8 to 16. */
    public static long mask(int bytes) {
        return MASKS[(Long.BYTES + bytes) & (2 * READABLE - 1)];
    }

    /** As {@link #mask}, for the word after {@code skipped} bytes of rows of any lengths. Often those are all the same. */
    public static void masks(long[] lengths, int skipped, int count, long[] masks) {
        if (Arrays.equals(lengths, 0, count - 1, lengths, 1, count)) {
            Arrays.fill(masks, 0, count, mask(Math.clamp(lengths[0] - skipped, 0, Long.BYTES)));
            return;
        }
        for (int i = 0; i < count; i++) {
            masks[i] = Math.max(0, Math.min(lengths[i] - skipped, Long.BYTES));
        }
        for (int i = 0; i < count; i++) {
            masks[i] = mask((int) masks[i]);
        }
    }

    /** The {@code bytes} bytes before {@code end}, from 0 to 7, as a little-endian number. */
    public static long tail(MemorySegment data, long end, int bytes) {
        return NativeMemory.getLong(Segments.asNative(data), end - bytes) & mask(bytes);
    }

    /** Returns rows of up to 63 bytes in the memory of a warm-up. Warm-ups take turns, so all get the same object. */
    public static ByteRows forWarmUp(MemorySegment random, int count) {
        ByteRows rows = FOR_WARM_UP;
        rows.data = random;
        for (int i = 0; i < count; i++) {
            rows.offsets[i + 1] = rows.offsets[i] + (random.get(Segments.BYTE, i) & (count % 2 == 0 ? 15 : 63));
        }
        return rows;
    }

    /** Moves to before the first run of a batch. */
    public void load(int fromRow, int count) {
        this.count = count;
        hasGaps = false;
        ends = offsets;
        to = 0;
    }

    /** Moves to the next run, if there is one. Unless a subclass cuts it, a batch is one run. */
    public boolean next() {
        from = to;
        to = count;
        return from < to;
    }

    /** As {@link #next}, for a caller that reads the {@link #ends}. The rows of a run then need not lie end to end, nor in order. */
    public boolean nextWithGaps() {
        return next();
    }

    /** The bytes from the start of one row of this run to that of a later one, or 0 if the run has gaps. */
    public final long span(int firstRow, int endRow) {
        return hasGaps ? 0 : offsets[endRow] - offsets[firstRow];
    }

    /** Scratch for vector kernels, which keep no state of their own. */
    public final StringLanes lanes() {
        if (lanes == null) {
            lanes = new StringLanes(offsets.length);
        }
        return lanes;
    }
}

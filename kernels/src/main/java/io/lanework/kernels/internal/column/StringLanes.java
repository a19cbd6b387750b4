package io.lanework.kernels.internal.column;

import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * Brings a word of each of some byte strings into arrays, from where vectors load them a row to a lane. Segments have no
 * gather, so these loops are scalar; they pay because no branch in them depends on a row's length.
 */
public final class StringLanes {
    /** The rows taken at once. Their bytes stay in L1 from one word to the next. */
    public static final int ROWS = 128;

    public final int[] lengths;
    public final long[] words;

    private final long[] starts;
    private MemorySegment data = MemorySegment.NULL;
    private int count;

    StringLanes(int rows) {
        int most = Math.min(rows, ROWS);
        lengths = new int[most];
        words = new long[most];
        starts = new long[most];
    }

    /**
     * Moves to {@code count} rows, and returns the greatest of their lengths.
     *
     * @param lengthMask leaves only the end of each row, as long as these bits of its length say
     */
    public int load(ByteRows rows, int from, int count, int lengthMask) {
        data = rows.data;
        this.count = count;
        long[] offsets = rows.offsets;
        long base = rows.base;
        int longest = 0;
        for (int i = 0; i < count; i++) {
            int length = (int) (offsets[from + i + 1] - offsets[from + i]) & lengthMask;
            lengths[i] = length;
            starts[i] = base + offsets[from + i + 1] - length;
            longest = Math.max(longest, length);
        }
        return longest;
    }

    /** Reads the word at {@code byteOffset} of each row. A row that has no whole word there gives any. */
    public void readWords(int byteOffset) {
        MemorySegment bytes = Segments.asNative(data);
        for (int i = 0; i < count; i++) {
            words[i] = NativeMemory.getLong(bytes, starts[i] + Math.min(byteOffset, lengths[i]));
        }
    }

    /** Reads the up to 7 bytes after each row's last whole word. Other bytes follow them. */
    public void readTails() {
        MemorySegment bytes = Segments.asNative(data);
        for (int i = 0; i < count; i++) {
            words[i] = NativeMemory.getLong(bytes, starts[i] + (lengths[i] & -Long.BYTES));
        }
    }
}

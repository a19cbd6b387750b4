package io.lanework.hash.internal.input;

import io.lanework.hash.internal.scheme.InlineFormat;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;

/**
 * Writes strings as a few words each: their bytes, then zeros, and in the last byte their length. Two strings have the same words
 * only if they are equal, or if neither fits.
 */
public final class InlineStrings {
    private static final int MAX_LENGTH_BYTE = 0xFF;

    /** For each length, the bits of each word that belong to the string. */
    private static final long[] MASKS = new long[InlineFormat.MAX_WORDS * Long.BYTES * InlineFormat.MAX_WORDS];

    static {
        for (int i = 0; i < MASKS.length; i++) {
            int bytes = i / InlineFormat.MAX_WORDS - i % InlineFormat.MAX_WORDS * Long.BYTES;
            MASKS[i] = ByteRows.mask(Math.clamp(bytes, 0, Long.BYTES));
        }
    }

    private final StringRows rows;
    private final int words;

    public InlineStrings(ColumnData column, int words, Operation operation) {
        this.words = words;
        rows = new StringRows(column, operation);
    }

    /** The words that every string of a column fits in, or more than {@code maxWords}. What lies under nulls counts too. */
    public static int wordsFor(ColumnData column, int maxWords, Operation operation) {
        MinMax lengths = MinMax.of(
                column.size(),
                operation.workers.countFor(column.size()),
                MinMax.ANY_SPAN,
                operation,
                () -> (range, first, count) -> {
                    for (int row = first; row < first + count && range.max < (long) maxWords * Long.BYTES; row++) {
                        range.min = 0;
                        range.max = Math.max(range.max, column.start(row + 1) - column.start(row));
                    }
                });
        return Math.clamp(lengths.max / Long.BYTES, 0, maxWords) + 1;
    }

    /** Writes a batch to native memory, with {@code stride} bytes from one row to the next. Null rows get any words. */
    public void write(int fromRow, int count, MemorySegment out, long byteOffset, int stride) {
        rows.load(fromRow, count);
        while (rows.next()) {
            writeRun(out, byteOffset, stride);
        }
    }

    /** The tests of {@link #words} leave the loop, since C2 makes a copy of it for each case. */
    private void writeRun(MemorySegment out, long byteOffset, long stride) {
        MemorySegment data = Segments.asNative(rows.data());
        out = Segments.asNative(out);
        long[] offsets = rows.offsets();
        long base = rows.base();
        int words = this.words;
        for (int i = rows.from(), to = rows.to(); i < to; i++) {
            long start = base + offsets[i];
            int length = (int) (offsets[i + 1] - offsets[i]);
            int masks = Math.min(length, words * Long.BYTES - 1) * InlineFormat.MAX_WORDS;
            long at = byteOffset + i * stride;
            long last = data.get(Segments.LONG, start) & MASKS[masks];
            if (words > 1) {
                out.set(Segments.LONG, at, last);
                last = data.get(Segments.LONG, start + 8) & MASKS[masks + 1];
            }
            if (words > 2) {
                out.set(Segments.LONG, at + 8, last);
                last = data.get(Segments.LONG, start + Math.min(16, length)) & MASKS[masks + 2];
            }
            out.set(Segments.LONG, at + 8L * (words - 1), last | ((long) Math.min(length, MAX_LENGTH_BYTE) << 56));
        }
    }
}

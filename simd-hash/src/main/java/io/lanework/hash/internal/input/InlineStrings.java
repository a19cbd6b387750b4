package io.lanework.hash.internal.input;

import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/**
 * Writes strings as a few words each: their bytes, then zeros, and in the last byte their length. Two strings have the same words
 * only if they are equal, or if neither fits.
 */
public final class InlineStrings {
    private static final int MAX_LENGTH_BYTE = 0xFF;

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
            for (int word = 0; word < words; word++) {
                writeWord(word, out, byteOffset + (long) word * Long.BYTES, stride);
            }
        }
    }

    private void writeWord(int word, MemorySegment out, long byteOffset, long stride) {
        MemorySegment data = Segments.asNative(rows.data());
        out = Segments.asNative(out);
        long[] offsets = rows.offsets();
        long base = rows.base();
        int skipped = word * Long.BYTES;
        long lengthByte = word == words - 1 ? 0xFFL << 56 : 0;
        for (int i = rows.from(), to = rows.to(); i < to; i++) {
            int length = (int) (offsets[i + 1] - offsets[i]);
            int start = Math.min(skipped, length);
            long bytes = data.get(Segments.LONG, base + offsets[i] + start)
                    & ByteRows.mask(Math.min(length - start, Long.BYTES));
            out.set(
                    Segments.LONG,
                    byteOffset + i * stride,
                    (bytes & ~lengthByte) | (((long) Math.min(length, MAX_LENGTH_BYTE) << 56) & lengthByte));
        }
    }
}

package io.lanework.kernels.internal.key;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.StringRows;
import io.lanework.kernels.internal.column.Views;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One worker's reader of a key column of any type, as words that are equal only if the values are. A number of up to 8 bytes is its
 * {@linkplain CodedColumn code}. A string is its bytes, then a 1 that marks their end, then zeros; so a short one is a small number.
 */
public final class KeyReader {
    /** The word of a 16-byte number that needs two. A string that needs more words than it gets has this bit in its last. */
    public static final long TOO_WIDE = Long.MIN_VALUE;

    public static final int MAX_WORDS = 3;

    // For each length of a string and each of its words: the bits that are its bytes, and the mark of its end.
    private static final long[] MASKS = new long[(MAX_WORDS * Long.BYTES + 1) * MAX_WORDS];
    private static final long[] MARKS = new long[MASKS.length];

    static {
        for (int i = 0; i < MASKS.length; i++) {
            int bytes = i / MAX_WORDS - i % MAX_WORDS * Long.BYTES;
            MASKS[i] = ByteRows.mask(Math.clamp(bytes, 0, Long.BYTES));
            MARKS[i] = bytes < 0 ? 0 : MASKS[i] + 1;
        }
    }

    private final ColumnData column;
    private final CodedColumn codes;
    private final @Nullable StringRows strings;
    private byte[] flags = {};
    private long[] masks = {};

    public KeyReader(CodedColumn codes, Operation operation) {
        this.codes = codes;
        column = codes.data();
        strings = column.type() == ColumnType.BINARY ? new StringRows(column, operation) : null;
    }

    /** The words that every value of a column fits in, or more than {@code maxWords}. What lies under nulls may count too. */
    public static int wordsFor(ColumnData column, int maxWords, Operation operation) {
        if (column.type() != ColumnType.BINARY) {
            return column.type() == ColumnType.INT128 ? 2 : 1;
        }
        MinMax lengths =
                MinMax.of(column.size(), operation.workers.countFor(column.size()), MinMax.ANY_SPAN, operation, () -> {
                    KeyBatch batch = new KeyBatch(column.size());
                    return (range, first, count) -> {
                        batch.selectFrom(first, range.max < (long) maxWords * Long.BYTES ? count : 0);
                        batch.loadBounds(column);
                        range.min = 0;
                        for (int i = 0; i < batch.count; i++) {
                            batch.packed[i] -= batch.values[i];
                        }
                        range.widen(batch.packed, batch.count);
                    };
                });
        return Math.clamp(lengths.max / Long.BYTES, 0, maxWords) + 1;
    }

    /** Reads consecutive rows into the batch's values, as one word each. A null gets any. */
    public void read(KeyBatch batch) {
        long[] words = batch.values;
        if (column.encoding() instanceof Views views && views.isNative()) {
            readViews(views.views(), batch.rows[0], batch.count, words);
            return;
        }
        if (strings != null) {
            strings.load(batch.rows[0], batch.count);
            if (strings.areSingleBytes()) {
                readSingleBytes(strings.offsets[0], batch.count, words);
                return;
            }
            while (strings.next()) {
                readRun(strings, words);
            }
            finishWords(strings.lengths, batch.count, words);
            return;
        }
        codes.read(batch);
        for (int i = 0; column.type() == ColumnType.INT128 && i < batch.count; i++) {
            long high = column.isFlat() || !column.isNull(batch.rows[i])
                    ? column.int128(batch.rows[i]).high()
                    : 0;
            words[i] = high == Bits.maskIfNegative(words[i]) ? words[i] : TOO_WIDE;
        }
    }

    /** Reads which of some consecutive rows are present, and returns whether any is not. */
    boolean readNulls(KeyBatch batch) {
        Bitmap validity = column.validity();
        return validity != null && validity.read(batch.rows[0], batch.count, batch.present) < batch.count;
    }

    /** Widens {@code range} to hold the word of each row that is present, and returns whether any is not. */
    public boolean measure(KeyBatch batch, MinMax range, Operation operation) {
        boolean anyNull = false;
        for (int row = 0; row < column.size(); row += batch.count) {
            operation.checkCancelled();
            batch.selectFrom(row, Math.min(batch.rows.length, column.size() - row));
            read(batch);
            boolean hasNulls = readNulls(batch);
            anyNull |= hasNulls;
            for (int i = 0; i < batch.count; i++) {
                if (!hasNulls || batch.presence(i) != 0) {
                    range.min = Math.min(range.min, batch.values[i]);
                    range.max = Math.max(range.max, batch.values[i]);
                }
            }
        }
        return anyNull;
    }

    /** Flags such as "Y" and "N" lie side by side, and are read as a column of bytes. */
    private void readSingleBytes(long start, int count, long[] words) {
        Inlining.standAlone();
        flags = flags.length < count ? new byte[Segments.roomFor(count)] : flags;
        byte[] bytes = flags;
        Segments.copy(column.data(), Segments.BYTE, start, bytes, 0, count);
        for (int i = 0; i < count; i++) {
            words[i] = (bytes[i] & 0xFF) | (1 << Byte.SIZE);
        }
    }

    /** A string that fits in a word lies in its view. A bad view counts as too wide, and is refused by whoever then reads it whole. */
    private static void readViews(MemorySegment views, long first, int count, long[] words) {
        views = Segments.asNative(views);
        for (int i = 0; i < count; i++) {
            long at = (first + i) * Views.BYTES;
            words[i] = word(
                    NativeMemory.getLong(views, at + Integer.BYTES),
                    Integer.toUnsignedLong(NativeMemory.getInt(views, at)));
        }
    }

    private static long word(long bytes, long length) {
        long mark = 1L << (Math.min(length, Long.BYTES - 1) * Byte.SIZE);
        return (bytes & (mark - 1)) | mark | (TOO_WIDE & (Long.BYTES - 1 - length));
    }

    private static void readRun(StringRows rows, long[] words) {
        Inlining.standAlone();
        MemorySegment data = Segments.asNative(rows.data);
        long[] offsets = rows.offsets;
        long base = rows.base;
        for (int i = rows.from, to = rows.to; i < to; i++) {
            words[i] = NativeMemory.getLong(data, base + offsets[i]);
        }
    }

    /** Turns the first 8 bytes of each string into its {@link #word}, in loops that C2 vectorizes. */
    private void finishWords(long[] lengths, int count, long[] words) {
        masks = masks.length < count ? new long[Segments.roomFor(count)] : masks;
        long[] kept = masks;
        ByteRows.masks(lengths, 0, count, kept);
        for (int i = 0; i < count; i++) {
            long mask = kept[i] & (-1L >>> Byte.SIZE);
            words[i] = (words[i] & mask) | (mask + 1) | (TOO_WIDE & (Long.BYTES - 1 - lengths[i]));
        }
    }

    /** Writes consecutive rows to native memory as so many words each, with {@code stride} bytes from one row to the next. */
    public void write(KeyBatch batch, int words, MemorySegment out, long byteOffset, int stride) {
        if (words == 1) {
            read(batch);
            interleave(batch, out, byteOffset, stride);
        } else if (strings == null) {
            batch.load(column);
            interleave(batch, out, byteOffset, stride);
            batch.loadHigh(column);
            interleave(batch, out, byteOffset + Long.BYTES, stride);
        } else {
            strings.load(batch.rows[0], batch.count);
            while (strings.nextWithGaps()) {
                writeRun(strings, words, out, byteOffset, stride);
            }
        }
    }

    private static void interleave(KeyBatch batch, MemorySegment out, long byteOffset, long stride) {
        out = Segments.asNative(out);
        for (int i = 0; i < batch.count; i++) {
            NativeMemory.setLong(out, byteOffset + i * stride, batch.values[i]);
        }
    }

    /** Writes two or three words. The test of which leaves the loop, since C2 makes a copy of it for each case. */
    private static void writeRun(StringRows rows, int words, MemorySegment out, long byteOffset, long stride) {
        MemorySegment data = Segments.asNative(rows.data);
        out = Segments.asNative(out);
        long[] offsets = rows.offsets;
        long[] lengths = rows.lengths;
        long base = rows.base;
        for (int i = rows.from, to = rows.to; i < to; i++) {
            long start = base + offsets[i];
            int length = Math.min((int) lengths[i], words * Long.BYTES);
            int first = length * MAX_WORDS;
            long at = byteOffset + i * stride;
            NativeMemory.setLong(out, at, (NativeMemory.getLong(data, start) & MASKS[first]) | MARKS[first]);
            long last = (NativeMemory.getLong(data, start + 8) & MASKS[first + 1]) | MARKS[first + 1];
            if (words > 2) {
                out.set(Segments.LONG, at + 8, last);
                last = (NativeMemory.getLong(data, start + Math.min(16, length)) & MASKS[first + 2]) | MARKS[first + 2];
            }
            NativeMemory.setLong(out, at + 8L * (words - 1), last | (TOO_WIDE & (words * 8L - 1 - length)));
        }
    }
}

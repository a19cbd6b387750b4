package io.lanework.hash.internal.table;

import io.lanework.hash.internal.function.BytesKernel;
import io.lanework.hash.internal.function.HashFunction;
import io.lanework.hash.internal.function.WordKernel;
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
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One worker's reader of a column of strings as {@link WideWords}. A short string's words are the string, and a long one
 * has its hash. Where most strings are long, all are hashed, which spares the other words.
 *
 * <pre>
 * short     length, bytes 0 to 6   | bytes 7 to 14       | 15 to 22 | 23 to 30
 * long      LONG                   | hash of all bytes   | 0        | 0
 * any       hash, with LONG's bit  | 0                   | 0        | 0
 * </pre>
 */
final class StringWords {
    /** The least length of a long string. */
    static final int LONG = 32;

    static final int WORDS = LONG / Long.BYTES;

    private static final int FIRST_BYTES = Long.BYTES - 1;
    private static final int LENGTH_SHIFT = FIRST_BYTES * Byte.SIZE;

    /** This bit of a first word is set if the string was hashed. */
    static final int HASHED_BIT = LENGTH_SHIFT + Integer.numberOfTrailingZeros(LONG);

    final boolean hashesAll;

    /** Whether some strings of the last batch may have been hashed. */
    boolean hasHashed;

    private final KeyBatch batch;

    /** The length of each string, or 0 if it is long. */
    private final long[] shortLengths;

    private @Nullable StringRows strings;

    /** Whether the {@link #strings} are those of the column that is being read. */
    private boolean isOpen;

    private MemorySegment stringHashes = MemorySegment.NULL;

    StringWords(boolean hashesAll, KeyBatch batch) {
        this.hashesAll = hashesAll;
        this.batch = batch;
        shortLengths = new long[batch.rows.length];
    }

    /** Must come before another column is read. */
    void forget() {
        isOpen = false;
        stringHashes = MemorySegment.NULL;
    }

    /** Reads the batch's rows to the words from {@code first} on. Returns how many it has written; the others are zero. */
    int read(ColumnData column, long[][] words, int first, long seed, Operation operation) {
        hasHashed = hashesAll;
        if (!hashesAll
                && column.encoding() instanceof Views views
                && views.isNative()
                && readInline(views.views(), words[first], words[first + 1])) {
            return 2;
        }
        StringRows rows = strings == null
                ? new StringRows(column, operation)
                : isOpen ? strings : strings.turnTo(column, operation);
        strings = rows;
        isOpen = true;
        rows.load(batch.rows[0], batch.count);
        return hashesAll
                ? readHashes(rows, words[first], seed, operation)
                : readWords(rows, words, first, seed, operation);
    }

    private int readHashes(StringRows rows, long[] words, long seed, Operation operation) {
        while (rows.next()) {
            hashLongStrings(rows, seed, operation);
        }
        copyHashes(words);
        for (int i = 0, count = batch.count; i < count; i++) {
            words[i] |= 1L << HASHED_BIT;
        }
        return 1;
    }

    private int readWords(StringRows rows, long[][] words, int first, long seed, Operation operation) {
        long longest = greatest(rows.lengths);
        hasHashed = longest >= LONG;
        long[] lengths = hasHashed ? zeroLongOnes(rows.lengths) : rows.lengths;
        int used = (int) (hasHashed ? Math.max(Long.BYTES, greatest(lengths)) : longest) / Long.BYTES + 1;
        while (hasHashed ? rows.next() : rows.nextWithGaps()) {
            TableLoops.readFirstBytes(rows, words[first]);
            for (int word = 1; word < used; word++) {
                TableLoops.readBytes(rows, word * Long.BYTES - 1, words[first + word]);
            }
            if (hasHashed) {
                hashLongStrings(rows, seed, operation);
            }
        }
        finishFirstWords(lengths, rows.lengths, words[first]);
        for (int word = 1; word < used; word++) {
            clearPastEnds(lengths, word * Long.BYTES - 1, words[first + word]);
        }
        if (hasHashed) {
            addHashes(rows.lengths, words[first + 1]);
        }
        return used;
    }

    private long greatest(long[] lengths) {
        return new MinMax().widen(lengths, batch.count).max;
    }

    private long[] zeroLongOnes(long[] lengths) {
        long[] kept = shortLengths;
        for (int i = 0, count = batch.count; i < count; i++) {
            kept[i] = lengths[i] & Bits.maskIfNegative(lengths[i] - LONG);
        }
        return kept;
    }

    private void clearPastEnds(long[] lengths, int skipped, long[] bytes) {
        Inlining.standAlone();
        long[] masks = batch.packed;
        ByteRows.masks(lengths, skipped, batch.count, masks);
        for (int i = 0, count = batch.count; i < count; i++) {
            bytes[i] &= masks[i];
        }
    }

    /** Puts the length in place of the eighth byte. */
    private void finishFirstWords(long[] keptLengths, long[] lengths, long[] firsts) {
        Inlining.standAlone();
        clearPastEnds(keptLengths, 0, firsts);
        for (int i = 0, count = batch.count; i < count; i++) {
            firsts[i] = (firsts[i] & (-1L >>> Byte.SIZE)) | (Math.min(lengths[i], LONG) << LENGTH_SHIFT);
        }
    }

    /** Reads strings from their views, and returns whether all lie there. */
    private boolean readInline(MemorySegment views, long[] firsts, long[] seconds) {
        views = Segments.asNative(views);
        int outside = 0;
        long at = (long) batch.rows[0] * Views.BYTES;
        for (int i = 0, count = batch.count; i < count && outside >= 0; i++, at += Views.BYTES) {
            int length = NativeMemory.getInt(views, at);
            outside = length | (Views.INLINE - length);
            firsts[i] = firstWord(NativeMemory.getLong(views, at + Integer.BYTES), length);
            seconds[i] = (NativeMemory.getLong(views, at + Long.BYTES) >>> 24) & ByteRows.mask(length - FIRST_BYTES);
        }
        return outside >= 0;
    }

    private static long firstWord(long bytes, int length) {
        return (bytes & ByteRows.mask(length) & Bitmap.lowBits(LENGTH_SHIFT)) | ((long) length << LENGTH_SHIFT);
    }

    /** Hashes at least the long strings of a run: all rows at once if many are long, and otherwise those one by one. */
    private void hashLongStrings(StringRows rows, long seed, Operation operation) {
        if (stringHashes.byteSize() == 0) {
            stringHashes = operation.memory.allocate((long) shortLengths.length * Long.BYTES);
        }
        BytesKernel kernel = HashFunction.DEFAULT.newBytesKernel();
        WordKernel.fill(seed, Long.BYTES, rows.to - rows.from, stringHashes, rows.from);
        boolean areMany =
                hashesAll || rows.offsets[rows.to] - rows.offsets[rows.from] >= (LONG * 3L / 4) * (rows.to - rows.from);
        if (areMany) {
            kernel.chain(rows, rows.from, rows.to, stringHashes, 0);
        }
        for (int i = rows.from, to = areMany ? i : rows.to; i < to; i++) {
            if (rows.lengths[i] >= LONG) {
                kernel.chain(rows, i, i + 1, stringHashes, 0);
            }
        }
    }

    private void addHashes(long[] lengths, long[] seconds) {
        long[] hashes = batch.values;
        copyHashes(hashes);
        for (int i = 0, count = batch.count; i < count; i++) {
            seconds[i] |= hashes[i] & Bits.maskIfNegative(LONG - 1 - lengths[i]);
        }
    }

    /** There are no hashes yet if all rows have been null. */
    private void copyHashes(long[] hashes) {
        Segments.copy(stringHashes, Segments.LONG, 0, hashes, 0, stringHashes.byteSize() == 0 ? 0 : batch.count);
    }
}

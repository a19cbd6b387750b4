package io.lanework.hash.internal.table;

import io.lanework.hash.internal.function.BytesKernel;
import io.lanework.hash.internal.function.HashFunction;
import io.lanework.hash.internal.function.WordKernel;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.StringRows;
import io.lanework.kernels.internal.column.Views;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One worker's batch of keys that do not fit in one word, as several words each. Keys are hashed and compared by these,
 * in plain loops over one word of all rows.
 *
 * <pre>
 * number             its code
 * 16-byte number     low half                     | high half
 * short string       length, bytes 0 to 6         | bytes 7 to 14       | 15 to 22 | 23 to 30
 * long string        LONG                         | hash of all bytes   | 0        | 0
 * last of all        a bit for each null column, whose own words are zero
 * </pre>
 *
 * Equal words mean equal keys, unless a string is long.
 */
final class WideWords {
    /** The least length of a long string. */
    private static final int LONG = 32;

    private static final int STRING_WORDS = LONG / Long.BYTES;

    private static final int FIRST_BYTES = Long.BYTES - 1;
    private static final int LENGTH_SHIFT = FIRST_BYTES * Byte.SIZE;

    private final List<ColumnType> types;
    private final KeyBatch batch;
    private final long[][] words;

    /** Whether a word is zero in all rows, and then its array has any contents. */
    private final boolean[] isZero;

    /** For each column, whether some of its strings may be long. */
    private final boolean[] mayBeLong;

    /** The length of each string of a column, or 0 if it is long. */
    private final long[] shortLengths;

    private final @Nullable StringRows[] strings;

    /** Whether the rows of each column are those of the open one. */
    private final boolean[] isOpen;

    private MemorySegment stringHashes = MemorySegment.NULL;

    WideWords(List<ColumnType> types, KeyBatch batch) {
        this.types = types;
        this.batch = batch;
        words = new long[count(types)][batch.rows.length];
        isZero = new boolean[words.length];
        mayBeLong = new boolean[types.size()];
        shortLengths = new long[batch.rows.length];
        strings = new StringRows[types.size()];
        isOpen = new boolean[types.size()];
    }

    /** The words of a key. */
    static int count(List<ColumnType> types) {
        return firstWordOf(types.size(), types) + Math.ceilDiv(types.size(), Long.SIZE);
    }

    private static int firstWordOf(int column, List<ColumnType> types) {
        int words = column;
        for (int i = 0; i < column; i++) {
            words += types.get(i) == ColumnType.BINARY ? STRING_WORDS - 1 : types.get(i) == ColumnType.INT128 ? 1 : 0;
        }
        return words;
    }

    /** Must come before other columns are read. */
    void forget() {
        Arrays.fill(isOpen, false);
        stringHashes = MemorySegment.NULL;
    }

    void read(List<ColumnData> columns, int fromRow, int count, long seed, Operation operation) {
        batch.selectFrom(fromRow, count);
        int firstOfNulls = firstWordOf(types.size(), types);
        Arrays.fill(isZero, 0, firstOfNulls, false);
        Arrays.fill(isZero, firstOfNulls, words.length, true);
        for (int i = 0, word = 0; i < columns.size(); i++) {
            ColumnData column = columns.get(i);
            int first = word++;
            if (column.type() == ColumnType.BINARY) {
                readStrings(i, column, first, seed, operation);
                word = first + STRING_WORDS;
            } else {
                new CodedColumn(column).read(batch);
                System.arraycopy(batch.values, 0, words[first], 0, count);
            }
            if (column.type() == ColumnType.INT128) {
                batch.loadHigh(column);
                System.arraycopy(batch.values, 0, words[word++], 0, count);
            }
            Bitmap validity = column.validity();
            if (validity != null && validity.read(fromRow, count, batch.present) < count) {
                markNulls(first, word, firstOfNulls + i / Long.SIZE, 1L << i);
            }
        }
    }

    private void markNulls(int fromWord, int toWord, int nullWord, long bit) {
        for (int word = fromWord; word < toWord; word++) {
            Bitmap.fillNulls(batch.present, words[word], batch.count, 0);
        }
        long[] nulls = filled(nullWord);
        for (int first = 0; first < batch.count; first += Long.SIZE) {
            long rows = ~batch.present[first / Long.SIZE] & Bitmap.lowBits(Math.min(Long.SIZE, batch.count - first));
            for (; rows != 0; rows &= rows - 1) {
                nulls[first + Long.numberOfTrailingZeros(rows)] |= bit;
            }
        }
    }

    /** The array of a word, with its zeros if it has only those. */
    private long[] filled(int word) {
        Arrays.fill(words[word], 0, isZero[word] ? batch.count : 0, 0);
        isZero[word] = false;
        return words[word];
    }

    private void readStrings(int index, ColumnData column, int first, long seed, Operation operation) {
        mayBeLong[index] = false;
        Arrays.fill(isZero, first + 2, first + STRING_WORDS, true);
        if (column.encoding() instanceof Views views
                && views.isNative()
                && readInline(views.views(), words[first], words[first + 1])) {
            return;
        }
        StringRows rows = open(index, column, operation);
        rows.load(batch.rows[0], batch.count);
        long longest = greatest(rows.lengths, batch.count);
        mayBeLong[index] = longest >= LONG;
        long[] lengths = mayBeLong[index] ? zeroLongOnes(rows.lengths) : rows.lengths;
        int used = (int) (mayBeLong[index] ? greatest(lengths, batch.count) : longest) / Long.BYTES + 1;
        while (rows.next()) {
            TableLoops.readFirstBytes(rows, words[first]);
            for (int word = 1; word < used; word++) {
                TableLoops.readBytes(rows, word * Long.BYTES - 1, words[first + word]);
            }
            if (mayBeLong[index]) {
                hashLongStrings(rows, seed, operation);
            }
        }
        finishFirstWords(lengths, rows.lengths, words[first]);
        for (int word = 1; word < STRING_WORDS; word++) {
            isZero[first + word] = word >= used;
            if (word < used) {
                clearPastEnds(lengths, word * Long.BYTES - 1, words[first + word]);
            }
        }
        if (mayBeLong[index]) {
            addHashes(rows.lengths, filled(first + 1));
        }
    }

    private StringRows open(int index, ColumnData column, Operation operation) {
        StringRows rows = strings[index];
        rows = rows == null ? new StringRows(column, operation) : isOpen[index] ? rows : rows.turnTo(column, operation);
        strings[index] = rows;
        isOpen[index] = true;
        return rows;
    }

    private static long greatest(long[] lengths, int count) {
        long greatest = 0;
        for (int i = 0; i < count; i++) {
            greatest = Math.max(greatest, lengths[i]);
        }
        return greatest;
    }

    private long[] zeroLongOnes(long[] lengths) {
        long[] kept = shortLengths;
        for (int i = 0, count = batch.count; i < count; i++) {
            kept[i] = lengths[i] & Bits.maskIfNegative(lengths[i] - LONG);
        }
        return kept;
    }

    private void clearPastEnds(long[] lengths, int skipped, long[] bytes) {
        long[] masks = batch.packed;
        ByteRows.masks(lengths, skipped, batch.count, masks);
        for (int i = 0, count = batch.count; i < count; i++) {
            bytes[i] &= masks[i];
        }
    }

    /** Puts the length in place of the eighth byte. */
    private void finishFirstWords(long[] keptLengths, long[] lengths, long[] firsts) {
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
            int length = views.get(Segments.INT, at);
            outside = length | (Views.INLINE - length);
            firsts[i] = firstWord(views.get(Segments.LONG, at + Integer.BYTES), length);
            seconds[i] = (views.get(Segments.LONG, at + Long.BYTES) >>> 24) & ByteRows.mask(length - FIRST_BYTES);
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
        boolean areMany = rows.offsets[rows.to] - rows.offsets[rows.from] >= (LONG * 3L / 4) * (rows.to - rows.from);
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
        MemorySegment.copy(stringHashes, Segments.LONG, 0, hashes, 0, stringHashes.byteSize() == 0 ? 0 : batch.count);
        for (int i = 0, count = batch.count; i < count; i++) {
            seconds[i] |= hashes[i] & Bits.maskIfNegative(LONG - 1 - lengths[i]);
        }
    }

    /** Writes a hash of each key: the sum of its words, each scrambled in another way but so that a zero adds nothing. */
    void hash(long seed, long[] hashes) {
        int count = batch.count;
        long[] scrambled = batch.packed;
        Arrays.fill(hashes, 0, count, 0);
        for (int word = 0; word < words.length; word++) {
            if (!isZero[word]) {
                long salt = KeyIndex.scramble(seed + word + 1);
                long[] values = words[word];
                for (int i = 0; i < count; i++) {
                    scrambled[i] = KeyIndex.scramble(values[i] + salt);
                }
                addFolded(scrambled, count, KeyIndex.scramble(salt), hashes);
            }
        }
    }

    private static void addFolded(long[] scrambled, int count, long ofZero, long[] hashes) {
        long zero = ofZero ^ (ofZero >>> 32);
        for (int i = 0; i < count; i++) {
            hashes[i] += (scrambled[i] ^ (scrambled[i] >>> 32)) - zero;
        }
    }

    /** Makes room among the stored words for all that are in use here, and returns whether they had it already. */
    boolean fitInto(StoredWords stored) {
        boolean fit = true;
        for (int word = 0; word < words.length; word++) {
            if (!isZero[word] && !stored.has(word)) {
                stored.include(word);
                fit = false;
            }
        }
        return fit;
    }

    /** Writes the words of some rows as those of the ids from {@code next} on. */
    void store(int[] rows, int count, StoredWords stored, int next) {
        for (int word = 0; word < words.length; word++) {
            if (stored.has(word)) {
                stored.write(word, filled(word), rows, count, next);
            }
        }
    }

    /** Reads the words of stored keys, in place of their columns. */
    void reload(StoredWords stored, int firstId, int count) {
        batch.selectFrom(firstId, count);
        for (int word = 0; word < words.length; word++) {
            isZero[word] = !stored.has(word);
            if (stored.has(word)) {
                stored.read(word, firstId, count, words[word]);
            }
        }
    }

    /** Writes -1 in place of each id whose stored words differ from its row's. */
    void confirm(StoredWords stored, int[] ids) {
        for (int word = 0; word < words.length; word++) {
            if (!isZero[word] || stored.has(word)) {
                stored.confirm(word, filled(word), batch.count, ids, batch.packed);
            }
        }
    }

    /** Lists the rows that have an id and a long string in a column, and returns their number. */
    int listLong(int column, int[] ids, int count, int[] rows) {
        int listed = 0;
        long[] firsts = words[firstWordOf(column, types)];
        for (int i = 0, end = mayBeLong[column] ? count : 0; i < end; i++) {
            rows[listed] = i;
            listed += (int) (firsts[i] >>> LENGTH_SHIFT) / LONG & Bits.oneIfNegative(~ids[i]);
        }
        return listed;
    }
}

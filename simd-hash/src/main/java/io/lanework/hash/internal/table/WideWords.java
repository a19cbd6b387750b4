package io.lanework.hash.internal.table;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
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
 * string             four, as {@link StringWords} has them
 * last of all        a bit for each null column, whose own words are zero
 * </pre>
 *
 * Equal words mean equal keys, unless a string was hashed.
 */
final class WideWords {

    private final List<ColumnType> types;
    private final KeyBatch batch;
    private final long[][] words;

    /** Whether a word is zero in all rows, and then its array has any contents. */
    private final boolean[] isZero;

    /** Whether a word is the hash of a string in all rows. */
    private final boolean[] isHash;

    /** The reader of each column that has strings. */
    private final @Nullable StringWords[] strings;

    WideWords(List<ColumnType> types, boolean[] areMostlyLong, KeyBatch batch) {
        this.types = types;
        this.batch = batch;
        words = new long[count(types)][batch.rows.length];
        isZero = new boolean[words.length];
        strings = new StringWords[types.size()];
        Arrays.setAll(
                strings, i -> types.get(i) == ColumnType.BINARY ? new StringWords(areMostlyLong[i], batch) : null);
        isHash = new boolean[words.length];
        for (int i = 0; i < types.size(); i++) {
            isHash[firstWordOf(i, types)] = areMostlyLong[i];
        }
    }

    /** The words of a key. */
    static int count(List<ColumnType> types) {
        return firstWordOf(types.size(), types) + Math.ceilDiv(types.size(), Long.SIZE);
    }

    private static int firstWordOf(int column, List<ColumnType> types) {
        int words = column;
        for (int i = 0; i < column; i++) {
            words += types.get(i) == ColumnType.BINARY
                    ? StringWords.WORDS - 1
                    : types.get(i) == ColumnType.INT128 ? 1 : 0;
        }
        return words;
    }

    /** Must come before other columns are read. */
    void forget() {
        for (StringWords reader : strings) {
            if (reader != null) {
                reader.forget();
            }
        }
    }

    void read(List<ColumnData> columns, int fromRow, int count, long seed, Operation operation) {
        batch.selectFrom(fromRow, count);
        int firstOfNulls = firstWordOf(types.size(), types);
        Arrays.fill(isZero, 0, firstOfNulls, false);
        Arrays.fill(isZero, firstOfNulls, words.length, true);
        for (int i = 0, word = 0; i < columns.size(); i++) {
            ColumnData column = columns.get(i);
            int first = word++;
            StringWords reader = strings[i];
            if (reader != null) {
                word = first + StringWords.WORDS;
                Arrays.fill(isZero, first + reader.read(column, words, first, seed, operation), word, true);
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

    /** Writes the varying bits of each key, and returns whether it differs from the table's keys in no others. */
    boolean pack(VaryingBits varying, long[] packed) {
        return varying.pack(words, isZero, batch.count, packed);
    }

    void widen(VaryingBits varying) {
        varying.widen(words, isZero, batch.count);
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
        Inlining.standAlone();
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

    /** Writes -1 in place of each id whose stored words differ from its row's. A mere hash is left to the caller. */
    void confirm(StoredWords stored, int[] ids) {
        for (int word = 0; word < words.length; word++) {
            if (!isHash[word] && (!isZero[word] || stored.has(word))) {
                stored.confirm(word, filled(word), batch.count, ids, batch.packed);
            }
        }
    }

    /** Lists the rows that have an id and a hashed string in a column, and returns their number. */
    int listLong(int column, int[] ids, int count, int[] rows) {
        int listed = 0;
        long[] firsts = words[firstWordOf(column, types)];
        StringWords reader = strings[column];
        for (int i = 0, end = reader != null && reader.hasHashed ? count : 0; i < end; i++) {
            rows[listed] = i;
            listed += (int) (firsts[i] >>> StringWords.HASHED_BIT) & Bits.oneIfNegative(~ids[i]);
        }
        return listed;
    }
}

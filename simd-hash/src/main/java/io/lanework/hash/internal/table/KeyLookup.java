package io.lanework.hash.internal.table;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.KeyPacker;
import io.lanework.kernels.internal.predicate.ColumnComparer;
import io.lanework.kernels.internal.predicate.RowTest;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One worker's lookup of keys among {@link DistinctKeys}, a batch at a time. It makes a word of each row, looks that up in
 * the {@link KeyIndex}, and compares the keys whose word is only a hash. Closing gives it back to the table, since making
 * its arrays costs as much as a batch of lookups.
 */
public final class KeyLookup implements AutoCloseable {
    /** What {@link #number} returns, having added nothing, if some key needs a wider packing. */
    static final int MISFIT = KeyIndex.OUTGROWN - 1;

    /** Those of the last batch. */
    public final int[] ids;

    /** The first row of each key that the last batch has added. */
    final int[] newRows;

    final KeyBatch batch;
    List<ColumnData> columns = List.of();

    @SuppressWarnings("NullAway.Init") // set by open
    Operation operation;

    /** Stands before the table, if the columns are dictionaries for which that pays. */
    @Nullable
    CodeCache codes;

    private final DistinctKeys table;
    private final KeyIndex.Scratch scratch;
    private final long[] bits = new long[Segments.BATCH / Long.SIZE];

    // Each is made once it is needed, and the last two for the open columns.
    private @Nullable WideWords wide;
    private @Nullable KeyBatch storedRows;
    private @Nullable KeyPacker packer;
    private @Nullable ColumnComparer comparer;

    /** Whether each key of the last batch has a word. If not, the {@link #bits} of the others are set. */
    private boolean allFit;

    /** Whether the last batch's wide words were packed without loss, and so need not be compared with the stored ones. */
    private boolean areWordsExact;

    KeyLookup(DistinctKeys table, int maxRows) {
        this.table = table;
        ids = new int[Segments.roomFor(Math.max(1, maxRows))];
        scratch = new KeyIndex.Scratch(ids.length);
        newRows = scratch.rows;
        batch = new KeyBatch(ids.length);
    }

    KeyLookup open(List<ColumnData> key, Operation scope) {
        columns = key;
        operation = scope;
        return this;
    }

    private WideWords wide() {
        wide = wide == null ? new WideWords(table.types, table.areMostlyLong, batch) : wide;
        return wide;
    }

    private long[] readWords(int fromRow, int count) {
        KeyPacking packing = table.packing;
        if (packing == null) {
            wide().read(columns, fromRow, count, table.seed, operation);
            return foldWideWords();
        }
        if (table.keyIsWord) {
            return readValues(columns.getFirst(), fromRow, count);
        }
        if (packer == null) {
            packer = new KeyPacker(columns.stream().map(CodedColumn::new).toList(), batch, operation);
        }
        allFit = packer.pack(packing.fields(), fromRow, count, bits);
        return batch.packed;
    }

    private long[] foldWideWords() {
        areWordsExact = table.varying.fit() && wide().pack(table.varying, batch.values);
        if (!table.varying.fit()) {
            wide().hash(table.seed, batch.values);
        }
        allFit = true;
        return batch.values;
    }

    /** Values that are their own words leave none for a null. */
    private long[] readValues(ColumnData column, int fromRow, int count) {
        batch.selectFrom(fromRow, count);
        new CodedColumn(column).read(batch);
        Bitmap validity = column.validity();
        allFit = validity == null || validity.read(fromRow, count, bits) == count;
        for (int i = 0; !allFit && i < bits.length; i++) {
            bits[i] = ~bits[i];
        }
        return batch.values;
    }

    /** As {@link KeyIndex#number}, for some rows. */
    int number(int fromRow, int count, int next) {
        long[] words = readWords(fromRow, count);
        if (!allFit) {
            return MISFIT;
        }
        if (table.isExact()) {
            return table.index.number(words, count, next, ids, scratch);
        }
        if (!areWordsExact && !table.varying.areTooMany()) {
            wide().widen(table.varying);
            table.index.forgetWords();
            return KeyIndex.OUTGROWN;
        }
        StoredWords stored = table.words;
        if (!wide().fitInto(stored) && next > 0) {
            return KeyIndex.OUTGROWN;
        }
        int added = table.index.number(words, count, next, ids, scratch);
        if (added > 0) {
            stored.size = next;
            stored.reserve(next + added);
            wide().store(newRows, added, stored, next);
        }
        return added;
    }

    /** As {@link #number}, for the stored keys, which are the open columns. Their words need not be read again. */
    int numberStored(int firstId, int count) {
        if (table.isExact() || firstId + count > table.words.size) {
            int added = number(firstId, count, firstId);
            table.words.size = added == count && !table.isExact() ? firstId + count : 0;
            return added;
        }
        wide().reload(table.words, firstId, count);
        return table.index.number(foldWideWords(), count, firstId, ids, scratch);
    }

    /** Writes the {@link #ids} of a batch, or -1, and returns how many have one. A key without a word is absent. */
    public int find(int fromRow, int count) {
        table.index.find(readWords(fromRow, count), count, ids, scratch);
        for (int i = 0; !allFit && i < count; i++) {
            ids[i] |= -((int) (bits[i >>> 6] >>> i) & 1);
        }
        return table.isExact() || table.size() == 0 ? countFound(count) : confirm(fromRow, count, 0);
    }

    /**
     * Writes -1 in place of each id whose stored key differs from its row's, and returns how many rows still have one.
     *
     * @param added so many keys have just been stored from the {@link #newRows}
     */
    int confirm(int fromRow, int count, int added) {
        if (!areWordsExact) {
            wide().confirm(table.words, ids);
        }
        flipNewIds(added);
        for (int column = 0; column < columns.size(); column++) {
            int pairs = wide().listLong(column, ids, count, batch.rows);
            if (pairs > 0) {
                compareStrings(columns.get(column), fromRow, pairs, table.keys(column, table.size() + added));
            }
        }
        flipNewIds(added);
        return countFound(count);
    }

    /** Hides the rows that need not be compared with their own copies, or shows them again. */
    private void flipNewIds(int added) {
        for (int i = 0; i < added; i++) {
            ids[newRows[i]] = ~ids[newRows[i]];
        }
    }

    /** Compares the rows that the batch lists with the stored strings of their ids. */
    private void compareStrings(ColumnData column, int fromRow, int pairs, ColumnData stored) {
        KeyBatch theirs = storedRows == null ? new KeyBatch(ids.length) : storedRows;
        storedRows = theirs;

        for (int i = 0; i < pairs; i++) {
            theirs.rows[i] = ids[batch.rows[i]];
        }
        theirs.select(theirs.rows, pairs);
        batch.select(fromRow, batch.rows, pairs);
        if (column.isFlat() && column.data().isNative()) {
            batch.loadBounds(column);
            theirs.loadBounds(stored);
            Prefetch.strings(
                    stored.data(),
                    theirs.values,
                    theirs.packed,
                    stored.data().byteSize() > operation.caches().level2() ? pairs : 0,
                    0);
            if (LongKeys.areEqual(column.data(), batch, stored.data(), theirs)) {
                return;
            }
        }
        comparer = comparer == null ? new ColumnComparer(batch, theirs, operation) : comparer;
        comparer.compare(new CodedColumn(column), RowTest.Order.EQUAL, new CodedColumn(stored), bits);
        for (int first = 0; first < pairs; first += Long.SIZE) {
            long differ = ~bits[first / Long.SIZE] & Bitmap.lowBits(Math.min(Long.SIZE, pairs - first));
            for (; differ != 0; differ &= differ - 1) {
                ids[batch.rows[first + Long.numberOfTrailingZeros(differ)] - fromRow] = -1;
            }
        }
    }

    int countFound(int count) {
        int found = count;
        for (int i = 0, end = Bits.areNonNegative(ids, count) ? 0 : count; i < end; i++) {
            found += Bits.maskIfNegative(ids[i]);
        }
        return found;
    }

    void write(long fromRow, int count, MemorySegment out) {
        Segments.copy(ids, 0, out, Segments.INT, fromRow * Integer.BYTES, count);
    }

    @Override
    public void close() {
        if (codes != null) {
            codes.endCall();
        }
        if (wide != null) {
            wide.forget();
        }
        columns = List.of();
        codes = null;
        packer = null;
        comparer = null;
        table.keep(this);
    }
}

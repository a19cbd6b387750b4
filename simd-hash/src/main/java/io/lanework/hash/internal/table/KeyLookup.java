package io.lanework.hash.internal.table;

import io.lanework.hash.internal.HashSpec;
import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.KeyHasher;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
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

    final int[] newRows;
    final KeyBatch batch;
    List<ColumnData> columns = List.of();

    @SuppressWarnings("NullAway.Init") // set by open
    Operation operation;

    private final DistinctKeys table;
    private final long[] homes;
    private final long[] bits = new long[Segments.BATCH / Long.SIZE];

    // Each is made for the open columns once it is needed.
    private @Nullable KeyPacker packer;
    private @Nullable KeyHasher hasher;
    private @Nullable ColumnComparer comparer;

    private MemorySegment hashes = MemorySegment.NULL;
    private @Nullable KeyBatch storedRows;

    /** Whether each key of the last batch has a word. If not, the {@link #bits} of the others are set. */
    private boolean allFit;

    KeyLookup(DistinctKeys table, int maxRows) {
        this.table = table;
        ids = new int[Segments.roomFor(Math.max(1, maxRows))];
        newRows = new int[ids.length];
        homes = new long[ids.length];
        batch = new KeyBatch(ids.length);
    }

    KeyLookup open(KeyColumns key, Operation scope) {
        columns = key.columns();
        operation = scope;
        packer = null;
        hasher = null;
        comparer = null;
        return this;
    }

    private long[] readWords(int fromRow, int count) {
        KeyPacking packing = table.packing;
        if (packing == null) {
            return hash(fromRow, count);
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

    private long[] hash(int fromRow, int count) {
        if (hasher == null) {
            hasher = new KeyHasher(HashSpec.DEFAULT, new KeyColumns("keys", columns), operation);
            hashes = operation.memory.allocate((long) ids.length * Long.BYTES);
        }
        hasher.hash(fromRow, count, table.seed, hashes, 0);
        MemorySegment.copy(hashes, Segments.LONG, 0, batch.values, 0, count);
        allFit = true;
        return batch.values;
    }

    /** As {@link KeyIndex#number}, for some rows. */
    int number(int fromRow, int count, int next) {
        long[] words = readWords(fromRow, count);
        return allFit ? table.index.number(words, count, next, ids, homes, newRows) : MISFIT;
    }

    /** Writes the {@link #ids} of a batch, or -1, and returns how many have one. A key without a word is absent. */
    public int find(int fromRow, int count) {
        table.index.find(readWords(fromRow, count), count, ids, homes, newRows);
        for (int i = 0; !allFit && i < count; i++) {
            ids[i] |= -((int) (bits[i >>> 6] >>> i) & 1);
        }
        return table.isExact() ? countFound(count) : confirm(fromRow, count, table.size());
    }

    /** Writes -1 in place of each id whose stored key differs from its row's, and returns how many rows still have one. */
    int confirm(int fromRow, int count, int storedKeys) {
        storedRows = storedRows == null ? new KeyBatch(ids.length) : storedRows;
        comparer = comparer == null ? new ColumnComparer(batch, storedRows, operation) : comparer;
        int pairs = countFound(count);
        selectPairs(storedRows, fromRow, count, pairs);
        for (int i = 0; i < columns.size() && pairs > 0; i++) {
            ColumnData stored = table.keys(i, storedKeys);
            comparer.compare(new CodedColumn(columns.get(i)), RowTest.Order.EQUAL, new CodedColumn(stored), bits);
            comparer.settleNulls(columns.get(i), stored, ColumnComparer.Nulls.EQUAL, bits);
            for (int first = 0; first < pairs; first += Long.SIZE) {
                long differ = ~bits[first / Long.SIZE] & Bitmap.lowBits(Math.min(Long.SIZE, pairs - first));
                for (; differ != 0; differ &= differ - 1) {
                    ids[batch.rows[first + Long.numberOfTrailingZeros(differ)] - fromRow] = -1;
                }
            }
        }
        return countFound(count);
    }

    /** Pairs each row that has an id with the stored key of that id. */
    private void selectPairs(KeyBatch stored, int fromRow, int count, int pairs) {
        if (pairs == count) {
            batch.selectFrom(fromRow, count);
            stored.select(ids, count);
            return;
        }
        int[] picks = newRows;
        for (int row = 0, listed = 0; row < count; row++) {
            picks[listed] = row;
            listed += Bits.oneIfNegative(~ids[row]);
        }
        batch.select(fromRow, picks, pairs);
        for (int i = 0; i < pairs; i++) {
            picks[i] = ids[picks[i]];
        }
        stored.select(picks, pairs);
    }

    private int countFound(int count) {
        int found = count;
        for (int i = 0; i < count; i++) {
            found += Bits.maskIfNegative(ids[i]);
        }
        return found;
    }

    void write(long fromRow, int count, MemorySegment out) {
        MemorySegment.copy(ids, 0, out, Segments.INT, fromRow * Integer.BYTES, count);
    }

    @Override
    public void close() {
        columns = List.of();
        table.spare.set(this);
    }
}

package io.lanework.hash.internal.table;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnStore;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.predicate.ColumnComparer;
import io.lanework.kernels.internal.predicate.RowTest;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The distinct keys of a {@code HashTable}, numbered in the order of their arrival.
 *
 * <p>The first {@link #size} rows of the stored columns are the truth, and the {@link KeyIndex} is built anew from them
 * whenever it will not do: when it is full, when the keys outgrow their packing, when two keys have the same hash, and after a batch has failed half way.
 */
public final class DistinctKeys {
    /** Leaves room for a batch that may be all new. */
    public static final int MAX_KEYS = Integer.MAX_VALUE - Segments.BATCH;

    /** Up to here a table grows fourfold, which saves two thirds of the work of growing and wastes little memory. */
    private static final int SMALL = 1 << 16;

    /** Honest keys need a few tries at most: a new seed parts those that collided, and a wider packing or array takes the others. */
    private static final int MAX_TRIES = 1 << 8;

    private final List<ColumnStore> columns = new ArrayList<>();
    /** Whether a key is one value of 4 or 8 bytes, and so its own word. */
    private final boolean isWord;

    private final KeyIndex index;
    /** What the last call left, unless another has it now. */
    private final AtomicReference<@Nullable LookupScratch> spare = new AtomicReference<>();

    private int size;

    /** Whether a column with a validity bitmap was ever added. Until then, no key is null. */
    private final boolean[] nullable;

    private int capacity;

    /** Whether the index has exactly the stored keys. */
    private boolean indexed;

    /** Allocates what outlasts a call from {@code owner}. */
    public DistinctKeys(List<ColumnType> types, Operation owner) {
        for (ColumnType type : types) {
            columns.add(new ColumnStore(type, owner));
        }
        nullable = new boolean[types.size()];
        int width = types.getFirst().byteSize();
        isWord = types.size() == 1 && (width == Integer.BYTES || width == Long.BYTES);
        index = new KeyIndex(isWord ? width : Long.BYTES, owner);
        index.packing = isWord ? null : KeyPacking.empty(types.size());
    }

    public int size() {
        return size;
    }

    /** One column of the keys, until more are added. */
    public ColumnData keys(int column) {
        return columns.get(column).view(size, nullable[column]);
    }

    public long stringBytes() {
        long bytes = 0;
        for (ColumnStore column : columns) {
            bytes += column.stringBytes(size);
        }
        return bytes;
    }

    /** Whether the keys are looked up in an array, by their own bits. */
    public boolean isArray() {
        return index.isArray() && isExact();
    }

    public void clear() {
        size = 0;
        indexed = false;
        index.forgetRange();
    }

    /** Makes room for {@code keys} keys in all. */
    public void reserve(int keys, Operation operation) {
        for (ColumnStore column : columns) {
            column.reserve(size, keys);
        }
        indexed = false;
        reindex(keys, operation);
    }

    /** Adds the absent keys, and writes the id of every row unless {@code out} is null. */
    public void add(KeyColumns key, @Nullable MemorySegment out, Operation operation) {
        try (LookupWorker worker = new LookupWorker(key, operation)) {
            for (int row = 0, count; row < key.size(); row += count) {
                count = worker.add(row, Segments.batch(row, key.size()));
                if (out != null) {
                    worker.write(row, count, out);
                }
            }
        }
    }

    /** Writes the id of every row, or -1, and returns how many have one. Threads may call this at once. */
    public int find(KeyColumns key, MemorySegment out, Operation operation) {
        synchronized (this) {
            repair(operation);
        }
        AtomicInteger found = new AtomicInteger();
        key.forEachChunk(operation, (_, from, to) -> {
            try (LookupWorker worker = new LookupWorker(key, operation)) {
                operation.workers.forEachBatch(from, to, (first, count) -> {
                    found.addAndGet(worker.findIndexed((int) first, count));
                    worker.write((int) first, count, out);
                });
            }
        });
        return found.get();
    }

    private void grow(int count, Operation operation) {
        if (size > MAX_KEYS) {
            throw new IllegalStateException(
                    "the table has " + size + " keys and can take no more; partition them among several tables");
        }
        long wanted = (long) capacity * (capacity < SMALL ? 4 : 2);
        reserve(Math.clamp(wanted, size + count, Integer.MAX_VALUE), operation);
    }

    private void repair(Operation operation) {
        if (!indexed) {
            reindex(capacity, operation);
        }
    }

    /** Keeps the old capacity if it fails, so that the table can go back to the memory that it had. */
    private void reindex(int newCapacity, Operation operation) {
        int tries = 0;
        do {
            checkTries(tries++);
            index.reset(newCapacity, operation);
        } while (!indexStoredKeys(operation));
        capacity = newCapacity;
        indexed = true;
    }

    /** A key that changes between its lookup and its copy may be stored twice, and no seed parts those two. */
    private static void checkTries(int tries) {
        if (tries == MAX_TRIES) {
            throw new ConcurrentModificationException(
                    "keys have changed while they were being read; keep a column unchanged during a call, and clear a table that it went into");
        }
    }

    private boolean indexStoredKeys(Operation call) {
        try (Operation step = call.nested()) {
            return size == 0 || numberStoredKeys(step);
        }
    }

    private List<ColumnData> stored() {
        return IntStream.range(0, columns.size()).mapToObj(this::keys).toList();
    }

    private boolean numberStoredKeys(Operation operation) {
        LookupScratch scratch = new LookupScratch(Segments.batch(0, size), index, operation);
        KeyLookup cursor = newCursor(new KeyColumns("stored keys", stored()), scratch, operation);
        int[] ids = scratch.ids;
        for (int id = 0, count; id < size; id += count) {
            operation.checkCancelled();
            count = cursor.cut(id, Segments.batch(id, size));
            if (cursor.number(id, count, id, ids) < count) {
                reseed();
                return false;
            }
        }
        return true;
    }

    /** The new seed is random, so that no keys can be chosen to collide again. No id depends on it. */
    private void reseed() {
        index.seed = ThreadLocalRandom.current().nextLong();
    }

    private KeyLookup newCursor(KeyColumns key, LookupScratch scratch, Operation operation) {
        return isWord
                ? new ExactKeyLookup(key.column(0), index, scratch, operation)
                : new ComputedKeyLookup(key, index, scratch, operation);
    }

    /** Whether only equal keys have equal words. */
    private boolean isExact() {
        return isWord || index.packing != null;
    }

    /** Makes the stored copies of equal floats alike. */
    private void canonicalize(ColumnStore store, ColumnData like, int added) {
        FloatFormat floats = FloatFormat.of(like.type());
        for (int id = size; floats != null && id < size + added; id++) {
            Segments.set(
                    store.values(),
                    like.width(),
                    id,
                    floats.canonical(Segments.get(store.values(), like.width(), id), false));
        }
    }

    /** One thread's work on a caller's columns. Its scratch memory lasts as long as its operation. */
    public final class LookupWorker implements AutoCloseable {
        /** Those of the last batch. */
        public final int[] ids;

        private final KeyColumns key;
        private final Operation operation;
        private final LookupScratch scratch;
        private @Nullable KeyLookup cursor;

        /** What the cursor was made for. */
        private @Nullable KeyPacking packing;

        /** Exact keys need none. */
        private @Nullable ColumnComparer comparer;

        public LookupWorker(KeyColumns key, Operation operation) {
            this.key = key;
            this.operation = operation;
            int rows = Segments.batch(0, key.size());
            LookupScratch kept = spare.getAndSet(null);
            scratch = kept != null && kept.rows >= rows ? kept : new LookupScratch(rows, index, operation);
            ids = scratch.ids;
        }

        private KeyLookup cursor() {
            if (cursor == null || !Objects.equals(packing, index.packing)) {
                packing = index.packing;
                cursor = newCursor(key, scratch, operation);
            }
            return cursor;
        }

        /** Adds the absent keys among the first rows of a batch, writes their {@link #ids}, and returns how many rows that were. */
        public int add(int fromRow, int most) {
            for (int tries = 0; ; tries++) {
                checkTries(tries);
                operation.checkCancelled();
                if (most > capacity - size) {
                    grow(most, operation);
                }
                repair(operation);
                int count = cursor().cut(fromRow, most);
                indexed = false;
                if (tryAdd(fromRow, count)) {
                    indexed = true;
                    return count;
                }
                reseed();
            }
        }

        /** Adds the absent keys of a batch, unless the index has no room for some, or two different ones have the same word. */
        private boolean tryAdd(int fromRow, int count) {
            int added = cursor().number(fromRow, count, size, ids);
            if (added == KeyLookup.MISFIT) {
                List<ColumnData> batch = key.columns().stream()
                        .map(column -> column.slice(fromRow, count))
                        .toList();
                index.repack(
                        Objects.requireNonNull(packing).around(List.of(stored(), batch), scratch.batch(0), operation));
            }
            if (added < 0) {
                return false;
            }
            if (added > 0) {
                listNewRows(count, added);
                for (int i = 0; i < columns.size(); i++) {
                    nullable[i] |= key.column(i).validity() != null;
                    columns.get(i).pick(key.column(i), fromRow, scratch.newRows, added, size);
                    canonicalize(columns.get(i), key.column(i), added);
                }
            }
            if (!isExact() && added < count && confirm(fromRow, count, size + added) < count) {
                return false;
            }
            size += added;
            return true;
        }

        /** Going backwards, the first row of each new key is written last. The rows of old keys go to a spare place. */
        private void listNewRows(int count, int added) {
            int[] newRows = scratch.newRows;
            int firstNew = size;
            for (int row = count - 1; row >= 0; row--) {
                newRows[Math.min((ids[row] - firstNew) & Integer.MAX_VALUE, added)] = row;
            }
        }

        /** Writes the {@link #ids} of a batch, or -1, and returns how many have one. */
        public int find(int fromRow, int count) {
            repair(operation);
            return findIndexed(fromRow, count);
        }

        private int findIndexed(int fromRow, int count) {
            cursor().find(fromRow, count, ids);
            return isExact() ? countFound(count) : confirm(fromRow, count, size);
        }

        /** Writes -1 in place of each id whose stored key differs from its row's, and returns how many rows still have one. */
        private int confirm(int fromRow, int count, int storedKeys) {
            comparer = comparer == null ? new ColumnComparer(scratch.batch(0), scratch.batch(1), operation) : comparer;
            int pairs = countFound(count);
            selectPairs(comparer, fromRow, count, pairs);
            long[] equal = scratch.bits;
            int found = pairs;
            for (int i = 0; i < columns.size() && pairs > 0; i++) {
                ColumnData stored = columns.get(i).view(storedKeys, nullable[i]);
                comparer.compare(new CodedColumn(key.column(i)), RowTest.Order.EQUAL, new CodedColumn(stored), equal);
                comparer.settleNulls(key.column(i), stored, ColumnComparer.Nulls.EQUAL, equal);
                for (int first = 0; first < pairs; first += Long.SIZE) {
                    long differ = ~equal[first / Long.SIZE] & Bitmap.lowBits(Math.min(Long.SIZE, pairs - first));
                    for (; differ != 0; differ &= differ - 1) {
                        int row = comparer.lefts.rows[first + Long.numberOfTrailingZeros(differ)] - fromRow;
                        found -= ids[row] < 0 ? 0 : 1;
                        ids[row] = -1;
                    }
                }
            }
            return found;
        }

        /** Pairs each row that has an id with the stored key of that id. */
        private void selectPairs(ColumnComparer comparer, int fromRow, int count, int pairs) {
            if (pairs == count) {
                comparer.lefts.selectFrom(fromRow, count);
                comparer.rights.select(ids, count);
                return;
            }
            int[] picks = scratch.newRows;
            for (int row = 0, listed = 0; row < count; row++) {
                picks[listed] = row;
                listed += Bits.oneIfNegative(~ids[row]);
            }
            comparer.lefts.select(fromRow, picks, pairs);
            for (int i = 0; i < pairs; i++) {
                picks[i] = ids[picks[i]];
            }
            comparer.rights.select(picks, pairs);
        }

        /** Also turns every negative id into -1. */
        private int countFound(int count) {
            int found = count;
            for (int i = 0; i < count; i++) {
                int absent = ids[i] >> 31;
                ids[i] |= absent;
                found += absent;
            }
            return found;
        }

        void write(int fromRow, int count, MemorySegment out) {
            MemorySegment.copy(ids, 0, out, Segments.INT, (long) fromRow * Integer.BYTES, count);
        }

        @Override
        public void close() {
            spare.set(scratch);
        }
    }
}

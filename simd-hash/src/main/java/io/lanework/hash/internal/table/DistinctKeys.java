package io.lanework.hash.internal.table;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Bits;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.ColumnStore;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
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

    private final List<ColumnStore> columns = new ArrayList<>();
    /** Whether a key is one value of 4 or 8 bytes, and so its own word. */
    private final boolean isWord;

    private final KeyIndex index;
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
        index.packing = isWord ? null : KeyPacking.even(types.size());
    }

    public int size() {
        return size;
    }

    /** One column of the keys, until more are added. */
    public ColumnData keys(int column) {
        return columns.get(column).view(size, nullable[column]);
    }

    public void clear() {
        size = 0;
        indexed = false;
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
        LookupWorker worker = new LookupWorker(key, operation);
        for (int row = 0; row < key.size(); ) {
            operation.checkCancelled();
            int count = Segments.batch(row, key.size());
            if (count > capacity - size) {
                grow(count, operation);
            }
            repair(operation);
            count = worker.cursor.cut(row, count);
            indexed = false;
            if (worker.tryAdd(row, count)) {
                indexed = true;
                if (out != null) {
                    worker.write(row, count, out);
                }
                row += count;
            } else {
                reseed();
            }
        }
    }

    /** Writes the id of every row, or -1, and returns how many have one. Threads may call this at once. */
    public int find(KeyColumns key, MemorySegment out, Operation operation) {
        synchronized (this) {
            repair(operation);
        }
        AtomicInteger found = new AtomicInteger();
        key.forEachBatch(operation, () -> {
            LookupWorker worker = new LookupWorker(key, operation);
            return (first, count) -> {
                found.addAndGet(worker.find((int) first, count));
                worker.write((int) first, count, out);
            };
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
        do {
            index.reset(newCapacity, operation);
        } while (!indexStoredKeys(operation));
        capacity = newCapacity;
        indexed = true;
    }

    private boolean indexStoredKeys(Operation operation) {
        if (size == 0) {
            return true;
        }
        List<ColumnData> stored =
                IntStream.range(0, columns.size()).mapToObj(this::keys).toList();
        KeyLookup cursor = newCursor(new KeyColumns("stored keys", stored), operation);
        int[] ids = new int[Segments.batch(0, size)];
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

    private KeyLookup newCursor(KeyColumns key, Operation operation) {
        if (index.packing != null) {
            return new PackedKeyLookup(key, index.packing, index, operation);
        }
        return isWord
                ? new ExactKeyLookup(key.column(0), index, operation)
                : new HashedKeyLookup(key, index, operation);
    }

    /** Whether only equal keys have equal words. */
    private boolean isExact() {
        return isWord || index.packing != null;
    }

    /** One thread's work on a caller's columns. */
    private final class LookupWorker {
        private final KeyColumns key;
        private final Operation operation;
        private KeyLookup cursor;
        private final int[] ids;

        // Calls that find all their exact keys need neither of these.
        private final List<KeyColumnMatcher> inputs = new ArrayList<>();
        private int[] newRows = {};

        LookupWorker(KeyColumns key, Operation operation) {
            this.key = key;
            this.operation = operation;
            cursor = newCursor(key, operation);
            ids = new int[Segments.batch(0, key.size())];
        }

        /** Adds the absent keys of a batch, unless some do not fit in a word, or two different ones have the same. */
        boolean tryAdd(int fromRow, int count) {
            int added = cursor.number(fromRow, count, size, ids);
            if (added == KeyLookup.OUTGROWN) {
                cursor = newCursor(key, operation);
                return false;
            }
            if (added > 0) {
                listNewRows(added);
                for (int i = 0; i < columns.size(); i++) {
                    nullable[i] |= key.column(i).validity() != null;
                    input(i).append(fromRow, newRows, added, size);
                }
            }
            if (!isExact() && added < count && confirm(fromRow, count) < count) {
                return false;
            }
            size += added;
            return true;
        }

        /** A new key first appears where the next id does. */
        private void listNewRows(int added) {
            if (newRows.length == 0) {
                newRows = new int[ids.length];
            }
            int newest = size - 1;
            for (int row = 0, listed = 0; listed < added; row++) {
                newRows[listed] = row;
                listed += Bits.oneIfNegative(newest + listed - ids[row]);
            }
        }

        int find(int fromRow, int count) {
            cursor.find(fromRow, count, ids);
            return isExact() ? countFound(count) : confirm(fromRow, count);
        }

        private int confirm(int fromRow, int count) {
            for (int i = 0; i < columns.size(); i++) {
                input(i).confirm(fromRow, count, nullable[i], ids);
            }
            return countFound(count);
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

        private KeyColumnMatcher input(int column) {
            if (column == inputs.size()) {
                inputs.add(KeyColumnMatcher.of(key.column(column), columns.get(column), operation));
            }
            return inputs.get(column);
        }

        void write(int fromRow, int count, MemorySegment out) {
            MemorySegment.copy(ids, 0, out, Segments.INT, (long) fromRow * Integer.BYTES, count);
        }
    }
}

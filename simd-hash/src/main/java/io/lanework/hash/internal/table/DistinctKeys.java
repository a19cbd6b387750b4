package io.lanework.hash.internal.table;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnStore;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.FloatFormat;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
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
    private static final int SMALL = 1 << 14;

    /** Honest keys need a few tries at most: a new seed parts those that collided, and a wider packing or array takes the others. */
    private static final int MAX_TRIES = 1 << 8;

    final List<ColumnType> types;
    private final List<ColumnStore> columns = new ArrayList<>();

    final KeyIndex index;

    /** Those of keys that are hashed. */
    final StoredWords words;

    /** Of those words. */
    VaryingBits varying;

    /** Whether a key is one value of up to 8 bytes that is never null, and so its own word. */
    boolean keyIsWord;

    /** How other keys become words; or null if they are hashed. */
    @Nullable
    KeyPacking packing;

    /** What keys that do not fit in a word are hashed with. No two stored keys have the same hash under it. */
    long seed;
    /** What the last calls left, unless others have them now: one for a call, and one for its {@link CodeCache}. */
    private final AtomicReferenceArray<@Nullable KeyLookup> spare = new AtomicReferenceArray<>(2);

    private final Operation owner;

    /** For each column of keys that are hashed, whether the batch that first was had mostly long strings. */
    final boolean[] areMostlyLong;

    /** That of the calls that add keys. */
    private @Nullable CodeCache codes;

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
        areMostlyLong = new boolean[types.size()];
        this.types = types;
        this.owner = owner;
        index = new KeyIndex(owner);
        words = new StoredWords(WideWords.count(types), owner);
        varying = new VaryingBits(WideWords.count(types));
        keyIsWord = types.size() == 1 && types.getFirst() != ColumnType.BINARY && types.getFirst() != ColumnType.INT128;
        packing = KeyPacking.empty(types.size());
    }

    public int size() {
        return size;
    }

    /** One column of the keys, until more are added. */
    public ColumnData keys(int column) {
        return keys(column, size);
    }

    /** As {@link #keys(int)}, with those that are being added. */
    ColumnData keys(int column, int rows) {
        return columns.get(column).view(rows, nullable[column]);
    }

    public long stringBytes() {
        long bytes = 0;
        for (int i = 0; i < columns.size(); i++) {
            bytes += columns.get(i).stringBytes(size);
        }
        return bytes;
    }

    /** Whether the keys are looked up in an array, by their own bits. */
    public boolean isArray() {
        return index.isArray() && isExact();
    }

    /**
     * The ids in the order of their keys, as ints, if the table would need no index had the keys come in that order; or else null.
     * They last until the table changes.
     */
    public @Nullable MemorySegment idsInBestOrder() {
        return indexed && isExact() ? index.idsOfFullRange(size) : null;
    }

    public void clear() {
        size = 0;
        words.size = 0;
        indexed = false;
        index.forgetWords();
        if (codes != null) {
            codes.forget();
        }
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
        try (KeyLookup lookup = lookUp(key.columns(), operation)) {
            operation.workers.forEachBatch(0, key.size(), (first, count) -> {
                add(lookup, (int) first, count);
                if (out != null) {
                    lookup.write(first, count, out);
                }
            });
        }
    }

    /** Writes the id of every row, or -1, and returns how many have one. Threads may call this at once. */
    public int find(KeyColumns key, MemorySegment out, Operation operation) {
        synchronized (this) {
            prepareToFind(operation);
        }
        AtomicInteger found = new AtomicInteger();
        key.forEachChunk(operation, (_, from, to) -> {
            try (KeyLookup lookup = lookUpByValue(key.columns(), operation)) {
                CodeCache cache = CodeCache.of(key.columns(), null, this, operation);
                boolean isCached = cache != null && cache.beginCall(key.columns(), operation);
                operation.workers.forEachBatch(from, to, (first, count) -> {
                    boolean isDone = isCached && cache != null && cache.lookUp(lookup, (int) first, count, false);
                    found.addAndGet(isDone ? lookup.countFound(count) : lookup.find((int) first, count));
                    lookup.write(first, count, out);
                });
            }
        });
        return found.get();
    }

    /** Returns the lookup for a call that adds keys. Its scratch memory lasts as long as the operation. */
    public KeyLookup lookUp(List<ColumnData> key, Operation operation) {
        CodeCache cache = CodeCache.of(key, codes, this, owner);
        codes = cache == null ? codes : cache;
        KeyLookup lookup = lookUpByValue(key, operation);
        lookup.codes = cache != null && cache.beginCall(key, operation) ? cache : null;
        return lookup;
    }

    /** As {@link #lookUp}, with no regard to dictionaries. Threads may call this at once. */
    public KeyLookup lookUpByValue(List<ColumnData> key, Operation operation) {
        KeyLookup kept = spare.getAndSet(0, null);
        kept = kept == null ? spare.getAndSet(1, null) : kept;
        int rows = Segments.batch(0, key.getFirst().size());
        return (kept != null && kept.ids.length >= rows ? kept : new KeyLookup(this, rows)).open(key, operation);
    }

    void keep(KeyLookup closed) {
        if (!spare.compareAndSet(0, null, closed)) {
            spare.set(1, closed);
        }
    }

    /** Adds the absent keys of a batch, and leaves the id of each row in the lookup. */
    public void add(KeyLookup lookup, int fromRow, int count) {
        Inlining.standAlone();
        if (lookup.codes != null && lookup.codes.lookUp(lookup, fromRow, count, true)) {
            return;
        }
        for (int tries = 0; ; tries++) {
            checkTries(tries);
            if (count > capacity - size) {
                grow(count, lookup.operation);
            }
            repair(lookup.operation);
            indexed = false;
            if (tryAdd(lookup, fromRow, count)) {
                indexed = true;
                return;
            }
        }
    }

    /** Adds the absent keys of a batch, unless the index has no room for some, or two different ones have the same word. */
    private boolean tryAdd(KeyLookup lookup, int fromRow, int count) {
        List<ColumnData> key = lookup.columns;
        int added = lookup.number(fromRow, count, size);
        if (added == KeyLookup.MISFIT) {
            List<ColumnData> batch =
                    key.stream().map(column -> column.slice(fromRow, count)).toList();
            KeyPacking wider =
                    Objects.requireNonNull(packing).around(List.of(stored(), batch), lookup.batch, lookup.operation);
            if (wider == null) {
                words.reserveAllWords(size); // if this fails, the table is as it was
                for (int i = 0; i < batch.size(); i++) {
                    areMostlyLong[i] = batch.get(i).stringBytes() >= (long) StringWords.LONG * count;
                }
            }
            packing = wider;
            keyIsWord = false;
            index.forgetWords();
        }
        for (int i = 0; added > 0 && i < columns.size(); i++) {
            nullable[i] |= key.get(i).validity() != null;
            columns.get(i).pick(key.get(i), fromRow, lookup.newRows, added, size);
            canonicalize(columns.get(i), key.get(i), added);
        }
        if (added < 0) {
            return false;
        }
        if (!isExact() && added < count && lookup.confirm(fromRow, count, added) < count) {
            reseed();
            return false;
        }
        size += added;
        words.size = isExact() ? 0 : size;
        return true;
    }

    private void grow(int count, Operation operation) {
        if (size > MAX_KEYS) {
            throw new IllegalStateException(
                    "the table has " + size + " keys and can take no more; partition them among several tables");
        }
        long wanted = (long) capacity * (capacity < SMALL ? 4 : 2);
        reserve(Math.clamp(wanted, size + count, Integer.MAX_VALUE), operation);
    }

    /** Must come before {@link KeyLookup#find}, if keys have been added since the last time. */
    public void prepareToFind(Operation operation) {
        repair(operation); // only an index that is up to date knows whether its words have gaps
        if (index.stopFollowingOrder()) {
            indexed = false;
            repair(operation);
        }
    }

    /** Makes the index usable after the table was cleared, or a call has failed. */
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
        } while (size > 0 && !indexStoredKeys(operation));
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
        try (Operation step = call.nested();
                KeyLookup lookup = lookUpByValue(stored(), step)) {
            for (int id = 0, count; id < size; id += count) {
                step.checkCancelled();
                count = Segments.batch(id, size);
                int added = lookup.numberStored(id, count);
                if (added >= 0 && added < count) {
                    reseed();
                }
                if (added < count) {
                    return false;
                }
            }
            return true;
        }
    }

    private List<ColumnData> stored() {
        return IntStream.range(0, columns.size()).mapToObj(this::keys).toList();
    }

    /** The new seed is random, so that no keys can be chosen to collide again. No id depends on it. */
    private void reseed() {
        seed = ThreadLocalRandom.current().nextLong();
        varying = new VaryingBits(WideWords.count(types));
        words.size = 0;
    }

    /** Whether only equal keys have equal words. */
    boolean isExact() {
        return packing != null;
    }

    /** Makes the stored copies of equal floats alike. */
    private void canonicalize(ColumnStore store, ColumnData like, int added) {
        FloatFormat floats = FloatFormat.of(like.type());
        for (int id = size; floats != null && id < size + added; id++) {
            long bits = Segments.get(store.values(), like.width(), id);
            Segments.set(store.values(), like.width(), id, floats.canonical(bits, false));
        }
    }
}

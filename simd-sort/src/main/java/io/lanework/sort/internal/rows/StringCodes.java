package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnStore;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.scan.StringKernel;
import io.lanework.kernels.internal.select.Concatenation;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * Turns strings that repeat into a dictionary, so that they can be sorted by {@linkplain DictionaryRanks rank}. That reads each string once
 * and in order, where sorting its ties would fetch it at random.
 *
 * <p>Each worker numbers its own strings by their fingerprints, and then compares each with its entry. It may give up at any time, so it
 * needs none of a hash table's care for collisions: two strings with one fingerprint just end the attempt.
 */
final class StringCodes {
    /** A slot has a code plus one in so many low bits, below the leading bits of a fingerprint. It is 0 while empty. */
    private static final int CODE_BITS = 19;

    private static final int CODE_MASK = (1 << CODE_BITS) - 1;

    /** With fewer rows for each entry, ranking the entries costs nearly what it saves. */
    private static final int ROWS_PER_ENTRY = 6;

    /** For its slots, its offset and a short string, with room to grow. */
    private static final int BYTES_PER_ENTRY = 96;

    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final ColumnData column;
    private final int maxEntries;
    private final Operation operation;
    private final SortBatch batch;
    private final KeyBatch ofEntries = new KeyBatch(Segments.BATCH);
    private final ColumnStore entries;
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final long[] fingerprints = new long[Segments.BATCH];
    private final int[] codes = new int[Segments.BATCH];
    private final int[] newRows = new int[Segments.BATCH];
    private MemorySegment slots = MemorySegment.NULL;
    private int slotBits;
    private int size;

    private StringCodes(ColumnData column, int maxEntries, Operation operation) {
        this.column = column;
        this.maxEntries = maxEntries;
        this.operation = operation;
        batch = new SortBatch(Segments.BATCH, operation);
        entries = new ColumnStore(ColumnType.BINARY, operation);
    }

    /** Returns a dictionary whose entries may repeat, or the column itself. Strings that fit in the cache are quick to sort as they are. */
    static ColumnData encodeIfRepetitive(ColumnData column, Operation operation) {
        int rows = column.size();
        int workers = operation.workers.countFor(rows);
        long room = operation.memory.available() / 2;
        int maxEntries = (int) Math.min(
                Math.min(rows / workers / ROWS_PER_ENTRY, room / workers / BYTES_PER_ENTRY),
                CODE_MASK - Segments.BATCH);
        if (column.type() != ColumnType.BINARY
                || column.dictionaryOrNull() != null
                || rows < operation.caches().level2() / 32
                || room / workers < 1 << 18
                || (!operation.spill().isAllowed() && 16L * rows > room)) {
            return column;
        }
        try (Operation step = operation.nested()) {
            return new StringCodes(column, maxEntries, step).seemsRepetitive()
                    ? encode(column, workers, maxEntries, step, operation)
                    : column;
        }
    }

    /** As in the birthday problem, a sample of n among d values has about n^2 / 2d repeats. This one expects eight at the most entries. */
    private boolean seemsRepetitive() {
        int sampled = Math.clamp((long) Math.sqrt(16.0 * maxEntries), 1, column.size());
        for (int done = 0; done < sampled; done += Segments.BATCH) {
            int count = Segments.batch(done, sampled);
            for (int i = 0; i < count; i++) {
                batch.keys.rows[i] = (int) ((long) (done + i) * column.size() / sampled);
            }
            batch.keys.select(batch.keys.rows, count);
            batch.locate(column);
            number(count);
        }
        return sampled - size >= 8;
    }

    private static ColumnData encode(
            ColumnData column, int workers, int maxEntries, Operation step, Operation operation) {
        int rows = column.size();
        MemorySegment codes = operation.spill().allocate((long) rows * Integer.BYTES);
        StringCodes[] parts = new StringCodes[workers];
        AtomicBoolean givenUp = new AtomicBoolean();
        step.workers.forEachChunk(rows, workers, (part, from, to) -> {
            parts[part] = new StringCodes(column, maxEntries, step);
            for (long first = from; first < to && !givenUp.get(); first += Segments.BATCH) {
                step.checkCancelled();
                if (!parts[part].encode((int) first, Segments.batch(first, to), codes)) {
                    givenUp.set(true);
                }
            }
        });
        if (givenUp.get()) {
            operation.memory.release(codes);
            return column;
        }
        step.workers.forEachChunk(rows, workers, (part, from, to) -> {
            int before = Stream.of(parts)
                    .limit(part)
                    .mapToInt(earlier -> earlier.size)
                    .sum();
            step.workers.forEachBatch(before == 0 ? to : from, to, (first, count) -> add(before, codes, first, count));
        });
        List<ColumnData> entries = Stream.of(parts)
                .map(part -> part.entries.view(part.size, false))
                .toList();
        ColumnData ints = ColumnData.of(ColumnType.INT, codes);
        Bitmap validity = column.validity();
        return Dictionary.column(
                validity == null ? ints : ints.withValidity(validity.bytes(), validity.offset()),
                Concatenation.of(entries, operation.spill()::allocate, operation));
    }

    private static void add(int before, MemorySegment codes, long first, int count) {
        codes = Segments.asNative(codes);
        for (int i = 0; i < count; i++) {
            NativeMemory.setInt(codes, 4L * (first + i), NativeMemory.getInt(codes, 4L * (first + i)) + before);
        }
    }

    /** Writes the codes of a batch, or returns false to give up. A null counts as an empty string. */
    private boolean encode(int first, int count, MemorySegment out) {
        batch.keys.selectFrom(first, count);
        batch.locate(column);
        int known = size;
        int added = number(count);
        long bytes = entries.stringBytes(known);
        for (int i = 0; i < added; i++) {
            bytes += batch.length(newRows[i]);
        }
        if (size > maxEntries || bytes > maxEntries * (BYTES_PER_ENTRY / 3L) || !batch.strings.areTogether()) {
            return false;
        }
        if (added > 0) {
            entries.reserve(known, size);
            entries.pick(column, first, newRows, added, known);
        }
        Segments.copy(codes, 0, out, Segments.INT, (long) first * Integer.BYTES, count);
        return equalTheirEntries(count);
    }

    /** Finds the code of each located string, and returns how many were new. Their indexes are then in {@link #newRows}. */
    private int number(int count) {
        while (size + count > (1L << slotBits) / 2) {
            grow();
        }
        for (int i = 0; i < count; i++) {
            fingerprints[i] = fingerprint(i);
            codes[i] = (int) (fingerprints[i] >>> (Long.SIZE - slotBits));
        }
        Prefetch.slots(slots, codes, count, Long.BYTES, 0);
        int known = size;
        MemorySegment table = Segments.asNative(slots);
        for (int i = 0; i < count; i++) {
            int at = find(table, fingerprints[i]);
            long slot = NativeMemory.getLong(table, 8L * at);
            if (slot == 0) {
                newRows[size++ - known] = i;
                slot = (fingerprints[i] & ~CODE_MASK) | size;
                table.setAtIndex(Segments.LONG, at, slot);
            }
            codes[i] = ((int) slot & CODE_MASK) - 1;
        }
        return size - known;
    }

    /** Three words cover up to 24 bytes, with no branch on the length. */
    private long fingerprint(int index) {
        int length = batch.length(index);
        int last = Math.max(0, length - Long.BYTES);
        long mask = ByteRows.mask(length - last);
        long hash = mix(seed + length * MULTIPLIER, batch.word(index, 0) & mask);
        hash = mix(hash, batch.word(index, Math.min(Long.BYTES, last)) & mask);
        for (int at = 2 * Long.BYTES; Bits.oneIfNegative(at - last) != 0; at += Long.BYTES) {
            hash = mix(hash, batch.word(index, at));
        }
        return mix(hash, batch.word(index, last) & mask) * MULTIPLIER;
    }

    private static long mix(long hash, long word) {
        return ((hash ^ word) * MULTIPLIER) ^ Math.multiplyHigh(hash ^ word, MULTIPLIER);
    }

    /** Returns the slot that has a fingerprint, or the empty one where it belongs. */
    private int find(MemorySegment table, long fingerprint) {
        int at = (int) (fingerprint >>> (Long.SIZE - slotBits));
        for (long slot;
                (slot = table.getAtIndex(Segments.LONG, at)) != 0 && (slot ^ fingerprint) >>> CODE_BITS != 0; ) {
            at = (at + 1) & ((1 << slotBits) - 1);
        }
        return at;
    }

    private void grow() {
        MemorySegment old = Segments.asNative(slots);
        slotBits = Math.max(slotBits + 1, 13);
        slots = Segments.asNative(operation.memory.allocate((long) Long.BYTES << slotBits))
                .fill((byte) 0);
        for (long at = 0; at < old.byteSize(); at += Long.BYTES) {
            long slot = NativeMemory.getLong(old, at);
            if (slot != 0) {
                slots.setAtIndex(Segments.LONG, find(slots, slot), slot);
            }
        }
        operation.memory.release(old);
    }

    private boolean equalTheirEntries(int count) {
        ofEntries.select(codes, count);
        ofEntries.loadBounds(entries.view(size, false));
        long[] orders = batch.keys.values;
        StringKernel.DISPATCH
                .pick(count)
                .compare(
                        batch.strings.data,
                        orders,
                        batch.keys.packed,
                        entries.data(),
                        ofEntries.values,
                        ofEntries.packed,
                        count);
        long differences = 0;
        for (int i = 0; i < count; i++) {
            differences |= orders[i];
        }
        return differences == 0;
    }
}

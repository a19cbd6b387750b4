package io.lanework.joins.internal.rewrite;

import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Unchecked;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * A bit for the low bits of each value of an integer key. It is a Bloom filter with no hash at all: a test is one load, sorted keys walk
 * through it in order, and dense ones never collide.
 */
final class KeyBitmap {
    private static final int BITS_PER_KEY = 64;

    /** With fewer, it passes too many keys to pay. */
    private static final int MIN_BITS_PER_KEY = 16;

    private static final int ROWS_SAMPLED = 128;

    /** From so many of 64 rows on, testing all is quicker than finding those that take part. */
    private static final int DENSE_WORD = 24;

    /** From one row in so many on, fetching all keys is quicker than missing the cache for each. */
    private static final int SCATTERED = 32;

    private final MemorySegment words;
    private final int wordMask;

    private final Operation operation;

    /** Takes the keys of those rows that are set in all of {@code takingPart}, which are about so many. */
    KeyBitmap(ColumnData keys, List<Bitmap> takingPart, long rows, Operation operation) {
        this.operation = operation;
        long level2 = operation.caches().level2();
        long bytes = Long.highestOneBit(Math.clamp(2 * rows * BITS_PER_KEY / Byte.SIZE, level2 / 32, level2));
        wordMask = (int) (bytes / Long.BYTES) - 1;
        // Each worker fills a bitmap of its own, since sharing one would pass its lines to and fro.
        int workers = Math.clamp(operation.memory.available() / 8 / bytes, 1, operation.workers.countFor(rows / 2));
        MemorySegment all = operation.memory.allocate(workers * bytes);
        words = all.asSlice(0, bytes);
        operation.workers.forEachChunk(
                keys.size(),
                workers,
                (part, from, to) -> fill(all.asSlice(part * bytes, bytes), keys, takingPart, from, to));
        operation.workers.shareBatches(wordMask + 1, workers, (first, count) -> {
            for (int part = 1; part < workers; part++) {
                include(all.asSlice(part * bytes), first, count);
            }
        });
    }

    private void fill(MemorySegment own, ColumnData keys, List<Bitmap> takingPart, long from, long to) {
        own.fill((byte) 0);
        KeyBatch batch = new KeyBatch(keys.size());
        long[] bits = PairKernel.newBitmap();
        int[] picks = new int[batch.rows.length];
        operation.workers.forEachBatch(from, to, (first, count) -> {
            int set = Bitmap.readAll(takingPart, first, count, bits);
            batch.select(
                    (int) first, set == count ? null : picks, set == count ? count : Bitmap.list(bits, count, picks));
            batch.load(keys);
            add(own, batch.values, batch.count);
        });
    }

    private void include(MemorySegment other, long firstWord, int count) {
        MemorySegment memory = Segments.asNative(words);
        other = Segments.asNative(other);
        for (long word = firstWord; word < firstWord + count; word++) {
            NativeMemory.setLong(
                    memory,
                    8L * word,
                    NativeMemory.getLong(memory, 8L * word) | NativeMemory.getLong(other, 8L * word));
        }
    }

    /** Whether a bitmap that stays in the cache has room for so many keys. */
    static boolean holds(long rows, Operation operation) {
        return rows * MIN_BITS_PER_KEY <= operation.caches().level2() * Byte.SIZE;
    }

    private void add(MemorySegment own, long[] keys, int count) {
        MemorySegment memory = Segments.asNative(own);
        for (int i = 0; i < count; i++) {
            int word = ((int) keys[i] >>> 6) & wordMask;
            NativeMemory.setLong(memory, 8L * word, NativeMemory.getLong(memory, 8L * word) | (1L << keys[i]));
        }
    }

    /** The share of a sample of other keys that pass. */
    double passRate(ColumnData keys) {
        SplittableRandom random = new SplittableRandom(0);
        KeyBatch batch = new KeyBatch(ROWS_SAMPLED);
        batch.select(random.ints(ROWS_SAMPLED, 0, keys.size()).toArray(), ROWS_SAMPLED);
        batch.load(keys);
        return LongStream.of(batch.values).map(key -> bitOf(words, (int) key)).sum() / (double) ROWS_SAMPLED;
    }

    /** Returns a bit for each row of other keys, which is set if it is in all of {@code takingPart} and its key passes. */
    Bitmap test(ColumnData keys, List<Bitmap> takingPart) {
        MemorySegment out = operation.memory.allocate(Math.ceilDiv(keys.size(), Long.SIZE) * (long) Long.BYTES);
        operation.workers.forEachChunk(keys.size(), operation.workers.countFor(keys.size()), (_, from, to) -> {
            ColumnWindow window = new ColumnWindow(keys, operation);
            long[] bits = PairKernel.newBitmap();
            operation.workers.forEachBatch(from, to, (first, count) -> {
                int rows = Bitmap.readAll(takingPart, first, count, bits);
                if (rows > 0) {
                    long start = window.read(first, count) * keys.laneWidth();
                    // Mispredicted branches would make the cache misses of scattered rows wait for each other.
                    if (rows >= count / SCATTERED && rows < count * DENSE_WORD / Long.SIZE) {
                        Prefetch.range(window.memory(), start, (long) count * keys.laneWidth());
                    }
                    keepPassing(window.memory(), start, keys.laneWidth(), count, bits);
                }
                Segments.copy(bits, 0, out, Segments.LONG, first / Byte.SIZE, Math.ceilDiv(count, Long.SIZE));
            });
        });
        return new Bitmap(out, 0);
    }

    /** Keys are little-endian, so the first int of each has its low bits. */
    private void keepPassing(MemorySegment keys, long start, int stride, int count, long[] bits) {
        Inlining.standAlone();
        for (int first = 0; first < count; first += Long.SIZE) {
            long rows = bits[first / Long.SIZE];
            long at = start + (long) first * stride;
            if (first + Long.SIZE > count || Long.bitCount(rows) < DENSE_WORD) {
                bits[first / Long.SIZE] = testSome(keys, at, stride, rows);
            } else {
                bits[first / Long.SIZE] = rows & testAll(keys, at, stride == Long.BYTES);
            }
        }
    }

    /** C2 makes a copy of the loop for each width. */
    private long testAll(MemorySegment keys, long start, boolean areLongs) {
        Inlining.standAlone();
        keys = Segments.asNative(keys);
        MemorySegment memory = Segments.asNative(words);
        long base = Unchecked.base(memory, (wordMask + 1L) * Long.BYTES, operation.memory.isOwn());
        int mask = wordMask;
        long passed = 0;
        for (int i = 0; i < Long.SIZE; i++) {
            int key = areLongs ? NativeMemory.getInt(keys, start + 8L * i) : NativeMemory.getInt(keys, start + 4L * i);
            passed = (passed >>> 1) | (Unchecked.getLong(memory, base, 8L * ((key >>> 6) & mask)) >>> key << 63);
        }
        return passed;
    }

    private long testSome(MemorySegment keys, long start, long stride, long rows) {
        Inlining.standAlone();
        keys = Segments.asNative(keys);
        MemorySegment memory = Segments.asNative(words);

        long passed = 0;
        for (; rows != 0; rows &= rows - 1) {
            int i = Long.numberOfTrailingZeros(rows);
            passed |= bitOf(memory, NativeMemory.getInt(keys, start + i * stride)) << i;
        }
        return passed;
    }

    private long bitOf(MemorySegment memory, int key) {
        return (memory.get(Segments.LONG, (long) ((key >>> 6) & wordMask) * Long.BYTES) >>> key) & 1;
    }
}

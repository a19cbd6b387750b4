package io.lanework.joins.internal.keys;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Keys of rows drawn from all over a source.
 *
 * @param keys in ascending order; the rows that the source leaves out have none
 * @param drawn the number of rows drawn
 * @param ascends whether the keys ascended in the order of their rows
 */
@SuppressWarnings("ArrayRecordComponent")
public record KeySample(long[] keys, int drawn, boolean ascends) {
    private static final int HOT = 8;

    /** Each draw misses the cache, so these take longer than waking a worker. */
    private static final int DRAWS_PER_WORKER = 512;

    private static final int BATCHES_PER_WORKER = 32;

    /** Well above what a reader needs. */
    private static final int BYTES_PER_WORKER = 1 << 20;

    /** Folds the words of a wide key into one. */
    private static final long WORD_FACTOR = 0x9E3779B97F4A7C15L;

    /** Draws one row from each of up to {@code count} even chunks. The same seed and workers draw the same rows. */
    public static KeySample of(TupleSource source, int count, long seed, Operation operation) {
        Draws draws = new Draws(source.keyWidth(), 0, source.rows(), count, seed);
        int workers = workersForDraws(draws.keys.length, operation);
        operation.workers.forEachChunk(draws.keys.length, workers, (_, from, to) -> {
            try (Operation step = operation.nested()) {
                draws.draw(source.open(step), (int) from, (int) to);
            }
        });
        return draws.sample();
    }

    /** Draws from {@code rows} rows that start at {@code first}, on this thread. */
    public static KeySample of(TupleSource.Reader reader, int width, int first, int rows, int count, long seed) {
        Draws draws = new Draws(width, first, rows, count, seed);
        draws.draw(reader, 0, draws.keys.length);
        return draws.sample();
    }

    /** Reads the keys of so many batches from all over a source, and returns the rows that they span. Several workers may call the consumer at once. */
    public static long readBatches(
            TupleSource source, int batches, Operation operation, Consumer<TupleBatch> consumer) {
        LongAdder rows = new LongAdder();
        int workers = workersFor(batches / BATCHES_PER_WORKER, operation);
        operation.workers.parallel(workers, workers, () -> part -> {
            try (Operation step = operation.nested()) {
                TupleSource.Reader reader = source.open(step);
                for (long batch = (long) batches * part / workers; batch < batches * (part + 1L) / workers; batch++) {
                    step.checkCancelled();
                    int first = (int) (batch * source.rows() / batches);
                    rows.add(Segments.batch(first, source.rows()));
                    consumer.accept(reader.keys(first, Segments.batch(first, source.rows())));
                }
            }
        });
        return rows.sum();
    }

    /** The workers that share so many draws. */
    public static int workersForDraws(long draws, Operation operation) {
        return workersFor(draws / DRAWS_PER_WORKER, operation);
    }

    private static int workersFor(long wanted, Operation operation) {
        return Math.clamp(
                Math.min(wanted, operation.memory.available() / BYTES_PER_WORKER), 1, operation.workers.threads());
    }

    /**
     * What samples of two sources foretell of their join.
     *
     * @param share that of all pairs of rows whose keys are equal
     * @param hasHotKey whether either has one, which may meet copies that the other sample missed
     */
    public record Overlap(double share, boolean hasHotKey) {
        /** Two samples of a few times the square root of the rows share a handful of values, even if the key is unique. */
        public static Overlap of(TupleSource one, TupleSource other, Operation operation) {
            int count = (int) (3 * Math.sqrt((double) one.rows() + other.rows())) + 64;
            KeySample a = KeySample.of(one, count, 1, operation);
            KeySample b = KeySample.of(other, count, 2, operation);
            return new Overlap(
                    a.pairsWith(b) / Math.max(1, (double) a.drawn * b.drawn), a.hasHotKey() || b.hasHotKey());
        }
    }

    /** The share of the keys that the most frequent one has. */
    public double largestShare() {
        return counts().max().orElse(0) / (double) Math.max(1, keys.length);
    }

    /** A key that has over half of the sample, if any does. */
    public long median() {
        return keys.length == 0 ? 0 : keys[keys.length / 2];
    }

    /** The share of the keys that were drawn more than once: about that of the rows whose key is hot. */
    public double repeatedShare() {
        return counts().filter(count -> count > 1).sum() / (double) Math.max(1, keys.length);
    }

    /** Chao's estimate of the distinct keys in the whole source. It errs low under skew. */
    public long distinct() {
        long seen = 0;
        long once = 0;
        long twice = 0;
        for (int from = 0, to = 1; from < keys.length; to++) {
            if (to == keys.length || keys[to] != keys[from]) {
                seen++;
                once += to - from == 1 ? 1 : 0;
                twice += to - from == 2 ? 1 : 0;
                from = to;
            }
        }
        return seen + once * (once - 1) / (2 * (twice + 1));
    }

    /** Each key once, in ascending order. */
    public long[] distinctKeys() {
        long[] distinct = new long[keys.length];
        int count = 0;
        for (long key : keys) {
            if (count == 0 || key != distinct[count - 1]) {
                distinct[count++] = key;
            }
        }
        return Arrays.copyOf(distinct, count);
    }

    /** How often each distinct key was drawn. */
    private IntStream counts() {
        int[] counts = new int[keys.length];
        int distinct = 0;
        for (int i = 0; i < keys.length; i++) {
            distinct += i == 0 || keys[i] != keys[i - 1] ? 1 : 0;
            counts[distinct - 1]++;
        }
        return Arrays.stream(counts, 0, distinct);
    }

    /** Whether some key was drawn more often than a few duplicates of it would explain. */
    private boolean hasHotKey() {
        return counts().anyMatch(count -> count > HOT);
    }

    /** Counts the pairs of a key of this sample and an equal one of the other. */
    public long pairsWith(KeySample other) {
        long pairs = 0;
        int from = 0;
        int to = 0;
        for (long key : keys) {
            while (from < other.keys.length && other.keys[from] < key) {
                from++;
            }
            while (to < other.keys.length && other.keys[to] <= key) {
                to++;
            }
            pairs += to - from;
        }
        return pairs;
    }

    /** Returns this sample with only the keys that {@link #hasHotKey} looks for. */
    public KeySample hotKeys() {
        return new KeySample(
                hasHotKey()
                        ? Arrays.stream(keys).filter(key -> countOf(key) > HOT).toArray()
                        : new long[0],
                drawn,
                ascends);
    }

    /** How often a key was drawn. */
    public int countOf(long key) {
        return Arrays.binarySearch(keys, key) < 0 ? 0 : placeOf(key, true) - placeOf(key, false);
    }

    private int placeOf(long key, boolean afterEqual) {
        int low = 0;
        for (int high = keys.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (keys[middle] < key || (afterEqual && keys[middle] == key)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** A sample in the making. Each worker makes some of its draws. */
    private static final class Draws {
        final long[] keys;
        private final boolean[] found;
        private final int width;
        private final int first;
        private final long rows;
        private final long seed;

        Draws(int width, int first, int rows, int count, long seed) {
            this.width = width;
            this.first = first;
            this.rows = rows;
            this.seed = seed;
            keys = new long[Math.min(count, rows)];
            found = new boolean[keys.length];
        }

        void draw(TupleSource.Reader reader, int from, int to) {
            SplittableRandom random = new SplittableRandom(seed + from);
            for (int i = from; i < to; i++) {
                int row = (int) random.nextLong(i * rows / keys.length, (i + 1) * rows / keys.length);
                TupleBatch batch = reader.keys(first + row, 1);
                found[i] = batch.size > 0;
                for (int at = 0; found[i] && at < width; at += Long.BYTES) {
                    keys[i] = keys[i] * WORD_FACTOR
                            + Segments.read(batch.keys, Math.min(width, Long.BYTES), batch.firstKey * width + at);
                }
            }
        }

        KeySample sample() {
            int count = 0;
            boolean ascends = true;
            for (int i = 0; i < keys.length; i++) {
                if (found[i]) {
                    ascends &= count == 0 || keys[count - 1] <= keys[i];
                    keys[count++] = keys[i];
                }
            }
            Arrays.sort(keys, 0, count);
            return new KeySample(Arrays.copyOf(keys, count), keys.length, ascends);
        }
    }
}

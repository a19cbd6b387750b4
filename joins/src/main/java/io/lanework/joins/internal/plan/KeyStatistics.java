package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.ArrayFormat;
import io.lanework.joins.internal.keys.KeyFilter;
import io.lanework.joins.internal.keys.KeySample;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the planner learns from samples of the keys: distinct counts, skew, order, range and match rate. Each is taken when a choice first depends on it. */
public final class KeyStatistics {
    /** The sampled probe keys that a look at the build side would find, if all matched. */
    private static final int EXPECTED_HITS = 24;

    private static final int BATCHES_CHECKED = 8;

    /** Reading one part in so many of the probe side adds little to a join's time. */
    private static final int PART_OF_LARGER_SIDE = 32;

    /** So few keys show that a shuffled side does not ascend, which saves the cache misses of a whole sample. */
    private static final int KEYS_GLANCED_AT = 16;

    /** Sorting a pair of the result costs about as much as a merge join spends on so many input rows, beyond a hash join. */
    private static final int ROWS_PER_SORTED_PAIR = 16;

    private final TupleSource build;
    private final TupleSource probe;
    private final Operation operation;
    private @Nullable KeySample ofBuild;
    private @Nullable KeySample ofProbe;
    private long distinct = -1;
    private double matchRate = Double.NaN;

    public KeyStatistics(TupleSource build, TupleSource probe, Operation operation) {
        this.build = build;
        this.probe = probe;
        this.operation = operation;
    }

    /** The distinct build keys that a table should have room for. Where it would fit in L2 anyway, that is all rows. */
    public long distinct() {
        if (distinct < 0) {
            distinct =
                    isSmall() ? build.rows() : Math.min(build.rows(), ofBuild().distinct() * 3 / 2);
        }
        return distinct;
    }

    private boolean isSmall() {
        return build.rows() <= operation.caches().level2() / 8;
    }

    /** The share of the probe rows whose keys are so hot that they stay in the cache. */
    double skew() {
        return ofProbe().repeatedShare();
    }

    /** Whether rows that lie far apart are in order, as they are if only the first of several keys is. */
    boolean bothRoughlyAscend() {
        return KeySample.of(probe, KEYS_GLANCED_AT, 3, operation).ascends()
                && ofProbe().ascends()
                && ofBuild().ascends();
    }

    boolean bothAscend() {
        return bothRoughlyAscend() && neighboursAscend(probe) && neighboursAscend(build);
    }

    private boolean neighboursAscend(TupleSource side) {
        AtomicBoolean ascend = new AtomicBoolean(true);
        KeySample.readBatches(
                side, BATCHES_CHECKED, operation, batch -> ascend.compareAndSet(true, batch.ascends(side.keyWidth())));
        return ascend.get();
    }

    /** Whether sorting the pairs would cost less than sorting the input. */
    boolean pairsAreFew() {
        KeySample.Overlap overlap = KeySample.Overlap.of(build, probe, operation);
        double rows = (double) build.rows() + probe.rows();
        return !overlap.hasHotKey() && overlap.share() * build.rows() * probe.rows() <= rows / ROWS_PER_SORTED_PAIR;
    }

    /** The slots of an array that is worth having however few keys it holds: it stays in the cache, and the probes repay clearing it. */
    long cheapSlots() {
        return Math.min(
                Math.min(2 * operation.caches().level2(), operation.memory.available() / 16) / Integer.BYTES,
                probe.rows() / 2);
    }

    /** Null if the build keys do not fit in so many slots. */
    @Nullable
    ArrayFormat array(long maxSlots) {
        return DenseKeys.array(build, Math.min(maxSlots, ArrayFormat.MAX_SPAN), operation);
    }

    /** The share of the distinct probe keys that the build side has: those of a sample are sought in a small part of it. */
    double matchRate() {
        if (build.rows() == 0) {
            return 0;
        }
        if (Double.isNaN(matchRate)) {
            long[] keys = ofProbe().distinctKeys();
            int batches = Math.ceilDiv(build.rows(), Segments.BATCH);
            int read = Math.clamp(Math.ceilDiv((long) EXPECTED_HITS * batches, Math.max(1, keys.length)), 1, batches);
            matchRate = Math.min(1, (double) found(keys, read) * batches / read / Math.max(1, keys.length));
        }
        return matchRate;
    }

    /** Counts the {@code sample} keys that occur in so many batches of the build side. */
    private int found(long[] sample, int read) {
        Set<Integer> found = ConcurrentHashMap.newKeySet();
        try (Operation step = operation.nested()) {
            Tuples keys = Tuples.allocate(sample.length, build.keyWidth(), 0, step);
            for (int i = 0; i < sample.length; i++) {
                Segments.set(keys.keys(), keys.keyWidth(), i, sample[i]);
            }
            TupleSource candidates =
                    KeyFilter.of(TupleSource.of(keys), 4L * sample.length, step).applyTo(build);
            KeySample.readBatches(
                    candidates,
                    read,
                    step,
                    batch -> IntStream.range(0, batch.size)
                            .map(row -> Arrays.binarySearch(sample, Segments.get(batch.keys, build.keyWidth(), row)))
                            .filter(place -> place >= 0)
                            .forEach(found::add));
        }
        return found.size();
    }

    /** Two keys in a sample of a few times the square root of the rows are equal, if each key has two rows. A draw that meets a null or a restricted row gives no key, so where most do, more are needed. */
    private KeySample ofBuild() {
        if (ofBuild == null) {
            int count = (int) (2 * Math.sqrt(build.rows())) + 64;
            ofBuild = KeySample.of(build, count, 1, operation);
            double takingPart = Math.max(1, ofBuild.keys().length) / (double) count;
            if (takingPart < 0.5) {
                ofBuild = KeySample.of(build, (int) (count / Math.sqrt(takingPart)), 1, operation);
            }
        }
        return ofBuild;
    }

    private KeySample ofProbe() {
        if (ofProbe == null) {
            ofProbe = KeySample.of(probe, Math.clamp(probe.rows() / 2048, 64, 4096), 2, operation);
        }
        return ofProbe;
    }

    /** Tells what was looked at. */
    @Override
    public String toString() {
        StringJoiner seen = new StringJoiner("; ").setEmptyValue("none needed");
        if (ofBuild != null) {
            seen.add(String.format(
                    Locale.ROOT, "about %,d distinct build keys", Math.min(build.rows(), ofBuild.distinct())));
        }
        if (ofProbe != null) {
            seen.add(String.format(Locale.ROOT, "%.0f%% of the probe keys are hot", 100 * skew()));
        }
        if (!Double.isNaN(matchRate)) {
            seen.add(String.format(Locale.ROOT, "about %.0f%% match", 100 * matchRate));
        }
        return seen.toString();
    }

    /**
     * Whether the pairs with equal keys seem to be more than so many for each row of the larger side. Two samples show that, unless the pairs come from a few
     * keys that are hot on one side and rare on the other. Those are sought there.
     */
    boolean pairsExceed(double perRow) {
        KeySample builds =
                isSmall() ? KeySample.of(build, (int) (2 * Math.sqrt(build.rows())), 1, operation) : ofBuild();
        if (probe.rows() <= 2 * Segments.BATCH
                && build.rows() <= 2 * Segments.BATCH
                && builds.pairsWith(builds) == builds.keys().length) {
            return false; // what a further look could find costs so small a join little
        }
        KeySample probes = KeySample.of(probe, builds.drawn(), 2, operation);
        double most = perRow / Math.max(1, Math.min(build.rows(), probe.rows()));
        return builds.pairsWith(probes) > most * builds.drawn() * probes.drawn()
                || shareOfHotPairs(probes, build, 1) > most
                || shareOfHotPairs(builds, probe, PART_OF_LARGER_SIDE) > most;
    }

    /** The share of all pairs that the hot keys of a sample make with another side, of which one part in so many is read. */
    private double shareOfHotPairs(KeySample sample, TupleSource other, int parts) {
        KeySample hot = sample.hotKeys();
        if (hot.keys().length == 0 || other.rows() == 0) {
            return 0;
        }
        LongAdder pairs = new LongAdder();
        int batches = Math.ceilDiv(other.rows(), Segments.BATCH * parts);
        long read = KeySample.readBatches(other, batches, operation, batch -> {
            long ofBatch = 0;
            for (int i = 0; i < batch.size; i++) {
                ofBatch += hot.countOf(Segments.get(batch.keys, other.keyWidth(), batch.firstKey + i));
            }
            pairs.add(ofBatch);
        });
        return (double) pairs.sum() / read / sample.drawn();
    }
}

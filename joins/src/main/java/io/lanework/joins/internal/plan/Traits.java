package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.DenseArray;
import io.lanework.hash.internal.scheme.LinearTable;
import io.lanework.joins.internal.keys.Sample;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.scan.Range;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What cheap looks at the words show. Each is taken when a choice first depends on it. */
public final class Traits {
    /** The sampled probe words that a look at the build side would find, if all matched. */
    private static final int EXPECTED_HITS = 24;

    private static final int BATCHES_CHECKED = 8;

    private final Source build;
    private final Source probe;
    private final Operation operation;
    private @Nullable Sample ofBuild;
    private @Nullable Sample ofProbe;
    private double matchRate = Double.NaN;

    public Traits(Source build, Source probe, Operation operation) {
        this.build = build;
        this.probe = probe;
        this.operation = operation;
    }

    /** The distinct build words that a table should have room for. Where it would fit in L2 anyway, that is all rows. */
    public long distinct() {
        return build.rows() <= operation.caches().level2() / 8
                ? build.rows()
                : Math.min(build.rows(), ofBuild().distinct() * 3 / 2);
    }

    /** The share of the probe rows whose words are so hot that they stay in the cache. */
    double skew() {
        return ofProbe().repeatedShare();
    }

    /** Whether rows that lie far apart are in order, as they are if only the first of several keys is. */
    boolean bothRoughlyAscend() {
        return ofProbe().ascends() && ofBuild().ascends();
    }

    boolean bothAscend() {
        return bothRoughlyAscend() && neighboursAscend(probe) && neighboursAscend(build);
    }

    private boolean neighboursAscend(Source side) {
        try (Operation step = operation.nested()) {
            Source.Reader reader = side.open(step);
            for (int i = 0; i < BATCHES_CHECKED; i++) {
                int first = (int) Operation.cut(side.rows(), BATCHES_CHECKED, i);
                if (!reader.keys(first, Segments.batch(first, side.rows())).ascends(side.keyWidth())) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Reads the build words until they span more than {@code mostSlots}, which for sparse ones is at once. */
    @Nullable
    DenseArray array(long mostSlots) {
        Range all = new Range();
        int workers = operation.workersFor(build.rows() / 16);
        operation.forEachStretch(build.rows(), workers, (part, from, to) -> {
            Source.Reader reader = build.open(operation);
            Range range = new Range();
            for (long row = from; row < to && fits(range, mostSlots); row += Segments.BATCH) {
                operation.checkCancelled();
                Batch batch = reader.keys((int) row, Segments.batch(row, to));
                Scan.of(build.keyWidth()).pick(batch.size).widen(range, batch.keys, batch.firstKey, batch.size);
            }
            all.include(range);
        });
        if (all.isEmpty()) {
            return DenseArray.of(build.keyWidth(), 0, 1);
        }
        return fits(all, mostSlots) ? DenseArray.of(build.keyWidth(), all.min, all.max - all.min + 1) : null;
    }

    private static boolean fits(Range range, long mostSlots) {
        return range.isEmpty() || Long.compareUnsigned(range.max - range.min, mostSlots) < 0;
    }

    /** The share of the distinct probe words that the build side has: those of a sample are sought in a small part of it. */
    double matchRate() {
        if (build.rows() == 0) {
            return 0;
        }
        if (Double.isNaN(matchRate)) {
            long[] words = Arrays.stream(ofProbe().words()).distinct().toArray();
            int batches = Math.ceilDiv(build.rows(), Segments.BATCH);
            int read = Math.clamp(Math.ceilDiv((long) EXPECTED_HITS * batches, Math.max(1, words.length)), 1, batches);
            matchRate = Math.min(1, (double) found(words, batches, read) * batches / read / Math.max(1, words.length));
        }
        return matchRate;
    }

    private int found(long[] words, int batches, int read) {
        int width = build.keyWidth();
        try (Operation step = operation.nested()) {
            MemorySegment keys = step.allocate((long) words.length * width);
            for (int i = 0; i < words.length; i++) {
                MemorySegment.copy(MemorySegment.ofArray(words), (long) i * Long.BYTES, keys, (long) i * width, width);
            }
            int[] values = new int[Segments.BATCH];
            LinearTable table = new LinearTable(width, values.length, step);
            table.use(step.allocate(LinearTable.bytesFor(words.length, width)).fill((byte) -1));
            step.forEachBatch(0, words.length, (first, count) -> table.number(keys, first, count, (int) first, values));
            BitSet found = new BitSet();
            Source.Reader reader = build.open(step);
            for (long i = 0; i < read; i++) {
                step.checkCancelled();
                int first = (int) (i * batches / read) * Segments.BATCH;
                Batch batch = reader.keys(first, Segments.batch(first, build.rows()));
                table.find(batch.keys, batch.firstKey, batch.size, values);
                for (int row = 0; row < batch.size; row++) {
                    if (values[row] >= 0) {
                        found.set(values[row]);
                    }
                }
            }
            return found.cardinality();
        }
    }

    /** Two words in a sample of a few times the square root of the rows are equal, if each word has two rows. */
    private Sample ofBuild() {
        if (ofBuild == null) {
            ofBuild = Sample.of(build, (int) (2 * Math.sqrt(build.rows())) + 64, 1, operation);
        }
        return ofBuild;
    }

    private Sample ofProbe() {
        if (ofProbe == null) {
            ofProbe = Sample.of(probe, Math.clamp(probe.rows() / 2048, 64, 4096), 2, operation);
        }
        return ofProbe;
    }

    /** Tells what was looked at. */
    @Override
    public String toString() {
        StringJoiner seen = new StringJoiner("; ").setEmptyValue("none needed");
        if (ofBuild != null) {
            seen.add(String.format(
                    Locale.ROOT, "about %,d distinct build words", Math.min(build.rows(), ofBuild.distinct())));
        }
        if (ofProbe != null) {
            seen.add(String.format(Locale.ROOT, "%.0f%% of the probe words are hot", 100 * skew()));
        }
        if (!Double.isNaN(matchRate)) {
            seen.add(String.format(Locale.ROOT, "about %.0f%% match", 100 * matchRate));
        }
        return seen.toString();
    }
}

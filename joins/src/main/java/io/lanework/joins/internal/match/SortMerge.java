package io.lanework.joins.internal.match;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.keys.Sample;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.Partitioning;
import io.lanework.radix.internal.Parts;
import io.lanework.radix.internal.Placement;
import io.lanework.radix.internal.Ranges;
import io.lanework.radix.internal.Source;
import io.lanework.radix.internal.Tuples;
import io.lanework.sort.internal.MergeSort;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * The sort-merge joins. Both sides are cut into ranges of words, whose bounds come from a sample. Each task sorts one range
 * of each side and merges the two, so pairs come in word order. The cache-sized runs of a range are merged all at once by
 * m-way, and two at a time by m-pass.
 *
 * <p>MPSM does not move the probe side. Each worker sorts its stretch of it, and a task merges its range of the build side
 * with the fitting part of every stretch.
 *
 * <p>A side that is expected to ascend, and does, is neither moved nor sorted.
 */
public final class SortMerge implements Match {
    /** A few runs make the merge tree shallow, and keep a whole range in L3. */
    private static final int RUNS_A_RANGE = 4;

    /** More would outgrow the partitioner's buffers. Beyond, ranges have more runs, unless they can be ints. */
    private static final int MOST_RANGES = 1024;

    private static final int SAMPLES_A_RANGE = 16;

    /** @param unsorted the tuples of the ranges, or null if they ascend already */
    record Side(Parts ranges, @Nullable Tuples unsorted) {}

    private final Side build;
    private final Side probe;
    private final List<Task> tasks;
    private final boolean oneRowAWord;
    private final boolean pairwise;
    private final Operation operation;

    private SortMerge(Inputs inputs, JoinAlgorithm variant, Scatter scatter, Rounds rounds) {
        operation = rounds.operation();
        oneRowAWord = inputs.oneRowAWord();
        pairwise = variant == JoinAlgorithm.M_PASS;
        long[] splitters = splitters(inputs, ranges(inputs, variant, operation), operation);
        Parts inPlace = inputs.buildAscends() ? Presorted.cut(inputs.build(), splitters, operation) : null;
        build = inPlace != null ? new Side(inPlace, null) : cut(inputs.build(), splitters, scatter);
        inPlace = inputs.probeAscends() ? Presorted.cut(inputs.probe(), splitters, operation) : null;
        if (inPlace == null && variant == JoinAlgorithm.MPSM) {
            rounds.tally().lap(JoinPhase.PARTITION);
            inPlace = SortedStretches.cut(inputs.probe(), splitters, operation);
            rounds.tally().lap(JoinPhase.SORT);
        }
        probe = inPlace != null ? new Side(inPlace, null) : cut(inputs.probe(), splitters, scatter);
        tasks = Task.list(
                build.ranges,
                probe.ranges,
                Integer.MAX_VALUE,
                inputs.ordered() && variant != JoinAlgorithm.MPSM,
                operation);
        rounds.tally().lap(JoinPhase.PARTITION);
    }

    /** Returns the build rows that lay in the ranges. */
    public static int run(Inputs inputs, JoinAlgorithm variant, Scatter scatter, Rounds rounds) {
        SortMerge match = new SortMerge(inputs, variant, scatter, rounds);
        rounds.run(match);
        return match.build.ranges.rows();
    }

    /** The number of ranges that the inputs are cut into. */
    public static int ranges(Inputs inputs, JoinAlgorithm variant, Operation operation) {
        int rows = Math.max(
                inputs.build().rows(),
                variant == JoinAlgorithm.MPSM ? 0 : inputs.probe().rows());
        long forCache = Math.ceilDiv(rows, RUNS_A_RANGE * MergeSort.runLength(Long.BYTES, operation));
        int usual = Math.clamp(Math.max(forCache, 4L * operation.workersFor(inputs.rows()) - 4), 1, MOST_RANGES);
        return usual == 1 ? 1 : Math.max(usual, rangesForInts(inputs, rows, 4 * usual, operation));
    }

    /**
     * The ranges in which a word and its position fit in an int, with a bit each to spare, or 0 if that takes more than {@code
     * most}. Such a range sorts three times as fast.
     */
    private static int rangesForInts(Inputs inputs, int rows, int most, Operation operation) {
        long[] words = Sample.of(inputs.build(), SAMPLES_A_RANGE * SAMPLES_A_RANGE, 0, operation)
                .words();
        LongSummaryStatistics seen = Arrays.stream(words).summaryStatistics();
        double span = words.length == 0 ? 0 : (double) seen.getMax() - (double) seen.getMin();
        double ranges = Math.ceil(Math.sqrt(span * rows / (1 << 30)));
        return ranges <= most ? (int) ranges : 0;
    }

    /** Samples each side in proportion to its size, so that ranges hold even shares of all rows. */
    private static long[] splitters(Inputs inputs, int ranges, Operation operation) {
        long[] words = new long[0];
        for (Source side : List.of(inputs.build(), inputs.probe())) {
            int count = (int) ((ranges - 1L) * SAMPLES_A_RANGE * side.rows() / inputs.rows());
            long[] more = Sample.of(side, count, 0, operation).words();
            words = Arrays.copyOf(words, words.length + more.length);
            System.arraycopy(more, 0, words, words.length - more.length, more.length);
        }
        Arrays.sort(words);
        long[] splitters = new long[words.length == 0 ? 0 : ranges - 1];
        for (int i = 0; i < splitters.length; i++) {
            splitters[i] = words[(int) ((i + 1L) * words.length / ranges)];
        }
        return Ranges.nearby(splitters);
    }

    private Side cut(Source side, long[] splitters, Scatter scatter) {
        Parts ranges =
                new Partitioning(List.of(new Ranges(splitters)), scatter).run(side, Placement.CONTIGUOUS, operation);
        return new Side(ranges, ((Source.Stored) ranges.source()).tuples());
    }

    @Override
    public int tasks() {
        return tasks.size();
    }

    @Override
    public Prober newProber() {
        return new MergeProber(build, probe, tasks, oneRowAWord, new TupleSort(pairwise, operation), operation);
    }

    @Override
    public JoinPhase preparation() {
        return build.unsorted == null && probe.unsorted == null ? JoinPhase.MATCH : JoinPhase.SORT;
    }
}

package io.lanework.joins.internal.match;

import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.flow.Tally;
import io.lanework.joins.internal.keys.Sample;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.Partitioning;
import io.lanework.radix.internal.Ranges;
import io.lanework.radix.internal.Source;
import io.lanework.radix.internal.Tuples;
import io.lanework.sort.internal.MergeSort;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Both sides are partitioned into ranges of words, whose bounds come from a sample. Each task sorts one range of each side,
 * as cache-sized bitonic runs that a multiway merge brings together, and merges the two. Pairs come in word order.
 *
 * <p>A side that is declared to ascend, and does, is neither moved nor sorted.
 */
public final class MWay implements Match {
    /** A few runs make the merge tree shallow, and keep a whole range in L3. */
    private static final int RUNS_A_RANGE = 4;

    /** More would outgrow the partitioner's buffers. Beyond, ranges have more runs. */
    private static final int MOST_RANGES = 1024;

    private static final int SAMPLES_A_RANGE = 16;

    /** @param unsorted the tuples of the ranges, or null if they ascend already */
    record Side(Parts ranges, @Nullable Tuples unsorted) {}

    private final Side build;
    private final Side probe;
    private final List<Task> tasks;
    private final boolean oneRowAWord;
    private final Operation operation;

    public MWay(Inputs inputs, Scatter scatter, Operation operation, Tally tally) {
        this.operation = operation;
        oneRowAWord = inputs.oneRowAWord();
        long[] splitters = splitters(inputs, operation);
        build = cut(inputs.build(), inputs.buildAscends(), splitters, scatter, operation);
        probe = cut(inputs.probe(), inputs.probeAscends(), splitters, scatter, operation);
        tasks = Task.list(build.ranges, probe.ranges, inputs.ordered(), operation);
        tally.lap(JoinPhase.PARTITION);
    }

    /** The number of ranges that the inputs are cut into. */
    public static int ranges(Inputs inputs, Operation operation) {
        int rows = Math.max(inputs.build().rows(), inputs.probe().rows());
        long forCache = Math.ceilDiv(rows, RUNS_A_RANGE * MergeSort.runLength(Long.BYTES, operation));
        return Math.clamp(Math.max(forCache, 4L * operation.workersFor(inputs.rows()) - 4), 1, MOST_RANGES);
    }

    /** Samples each side in proportion to its size, so that ranges hold even shares of all rows. */
    private static long[] splitters(Inputs inputs, Operation operation) {
        int ranges = ranges(inputs, operation);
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
            splitters[i] = words[(i + 1) * words.length / ranges];
        }
        return splitters;
    }

    private static Side cut(Source side, boolean declared, long[] splitters, Scatter scatter, Operation operation) {
        Parts inPlace = declared ? Presorted.cut(side, splitters, operation) : null;
        if (inPlace != null) {
            return new Side(inPlace, null);
        }
        Parts ranges = Parts.scatter(side, new Partitioning(List.of(new Ranges(splitters)), scatter), operation);
        return new Side(ranges, ((Source.Stored) ranges.source()).tuples());
    }

    @Override
    public int tasks() {
        return tasks.size();
    }

    @Override
    public Prober newProber() {
        return new MergeProber(build, probe, tasks, oneRowAWord, operation);
    }

    @Override
    public JoinPhase preparation() {
        return build.unsorted == null && probe.unsorted == null ? JoinPhase.MATCH : JoinPhase.SORT;
    }
}

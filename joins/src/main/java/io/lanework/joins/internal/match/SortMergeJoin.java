package io.lanework.joins.internal.match;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.keys.KeySample;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.Partitioning;
import io.lanework.radix.internal.Partitions;
import io.lanework.radix.internal.Placement;
import io.lanework.radix.internal.RangeFunction;
import io.lanework.sort.internal.MergeSort;
import io.lanework.sort.internal.TupleSort;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;

/**
 * The sort-merge joins. Both sides are cut into ranges of keys, whose bounds come from a sample. Each task sorts one range
 * of each side and merges the two, so pairs come in key order. The cache-sized runs of a range are merged all at once by
 * m-way, and two at a time by m-pass.
 *
 * <p>MPSM does not move the probe side. Each worker sorts its chunk of it, and a task merges its range of the build side
 * with the fitting part of every chunk.
 *
 * <p>A side that is expected to ascend, and does, is neither moved nor sorted.
 */
public record SortMergeJoin(JoinAlgorithm algorithm, Scatter scatter) implements Strategy {
    /** A few runs make the merge tree shallow, and keep a whole range in L3. */
    private static final int RUNS_PER_RANGE = 4;

    /** More would outgrow the partitioner's buffers. Beyond, ranges have more runs, unless they can be ints. */
    private static final int MAX_RANGES = 1024;

    private static final int KEYS_SAMPLED = 256;

    /** A sorted key, its row id and a spare key; and for a build row, a start and a shortcut. */
    private static final int PROBE_SORT_BYTES = 20;

    private static final int BUILD_SORT_BYTES = 28;

    /** @param isSorted whether the ranges ascend already */
    record MergeSide(Partitions ranges, boolean isSorted) {}

    @Override
    public long minBytes(JoinInputs inputs, Operation operation) {
        long moved = (inputs.buildAscends() ? 0L : inputs.build().rows())
                + (inputs.probeAscends() ? 0 : inputs.probe().rows());
        return moved * inputs.tupleBytes();
    }

    /** A hot key may put all rows in one range, whose build side every worker then sorts. */
    @Override
    public long maxBytes(JoinInputs inputs, Operation operation) {
        long workers = operation.workers.countFor(inputs.rows());
        // The ends of blocks, and a copy of a range in one piece.
        long ofPieces = placement(inputs, operation) == Placement.CONTIGUOUS
                ? 0
                : inputs.rows() / 8
                        + inputs.probe().rows()
                        + workers * inputs.build().rows();
        return (inputs.rows() + ofPieces) * inputs.tupleBytes()
                + (long) PROBE_SORT_BYTES * inputs.probe().rows()
                + (long) BUILD_SORT_BYTES * inputs.build().rows() * workers;
    }

    @Override
    public int run(JoinInputs inputs, MatchRounds rounds) {
        Operation operation = rounds.operation();
        Placement placement = placement(inputs, operation);
        long[] splitters = Splitters.choose(inputs, ranges(inputs, operation), operation);
        Partitions inPlace =
                inputs.buildAscends() ? PresortedRanges.partition(inputs.build(), splitters, operation) : null;
        MergeSide build = inPlace != null
                ? new MergeSide(inPlace, true)
                : partition(inputs.build(), inputs.buildMover(), splitters, placement, operation);
        inPlace = inputs.probeAscends() ? PresortedRanges.partition(inputs.probe(), splitters, operation) : null;
        if (inPlace == null && algorithm == JoinAlgorithm.MPSM) {
            rounds.metrics().lap(JoinPhase.PARTITION);
            inPlace = SortedChunks.partition(inputs.probe(), splitters, operation);
            rounds.metrics().lap(JoinPhase.SORT);
        }
        MergeSide probe = inPlace != null
                ? new MergeSide(inPlace, true)
                : partition(inputs.probe(), inputs.probeMover(), splitters, placement, operation);
        boolean ordered = inputs.ordered() && algorithm != JoinAlgorithm.MPSM;
        List<PartitionTask> tasks =
                PartitionTask.list(build.ranges, probe.ranges, Integer.MAX_VALUE, ordered, operation);
        rounds.metrics().lap(JoinPhase.PARTITION);

        JoinPhase preparation = build.isSorted && probe.isSorted ? JoinPhase.MATCH : JoinPhase.SORT;
        rounds.run(new MatchTasks(tasks.size(), preparation, () -> {
            TupleSort sort = new TupleSort(algorithm == JoinAlgorithm.M_PASS, operation);
            return new MergeProber(build, probe, tasks, inputs.oneRowPerKey(), sort, operation);
        }));
        return build.ranges.rows();
    }

    /** Only the contiguous placement takes no extra memory, and it keeps equal keys in the order of their rows. */
    private Placement placement(JoinInputs inputs, Operation operation) {
        return inputs.ordered() || scatter == Scatter.PLAIN || operation.memory.limit() < Long.MAX_VALUE
                ? Placement.CONTIGUOUS
                : Placement.fastest(
                        Math.max(inputs.build().rows(), inputs.probe().rows()), operation);
    }

    /** The number of ranges that the inputs are cut into. */
    public int ranges(JoinInputs inputs, Operation operation) {
        int rows = Math.max(
                inputs.build().rows(),
                algorithm == JoinAlgorithm.MPSM ? 0 : inputs.probe().rows());
        long forCache = Math.ceilDiv(rows, RUNS_PER_RANGE * MergeSort.runLength(Long.BYTES, operation));
        int usual = Math.clamp(Math.max(forCache, 4L * operation.workers.countFor(inputs.rows()) - 4), 1, MAX_RANGES);
        return usual == 1 ? 1 : Math.max(usual, rangesForInts(inputs, rows, 4 * usual, operation));
    }

    /**
     * The ranges in which a key and its position fit in an int, with a bit each to spare, or 0 if that takes more than {@code
     * most}. Such a range sorts three times as fast.
     */
    private static int rangesForInts(JoinInputs inputs, int rows, int most, Operation operation) {
        long[] keys = KeySample.of(inputs.build(), KEYS_SAMPLED, 0, operation).keys();
        LongSummaryStatistics seen = Arrays.stream(keys).summaryStatistics();
        double span = keys.length == 0 ? 0 : (double) seen.getMax() - (double) seen.getMin();
        double ranges = Math.ceil(Math.sqrt(span * rows / (1 << 30)));
        return ranges <= most ? (int) ranges : 0;
    }

    private MergeSide partition(
            TupleSource side, RowMover mover, long[] splitters, Placement placement, Operation operation) {
        RangeFunction rule = new RangeFunction(splitters);
        Partitions ranges =
                new Partitioning(List.of(rule), scatter).run(mover.attachTo(side, rule), placement, operation);
        return new MergeSide(ranges, false);
    }
}

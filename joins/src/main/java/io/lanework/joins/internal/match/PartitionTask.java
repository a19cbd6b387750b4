package io.lanework.joins.internal.match;

import io.lanework.joins.internal.keys.KeySample;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.radix.internal.Partitions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One task of a partitioned join: a whole partition of the build side, and all or some of the same partition of the probe side.
 *
 * @param weight about the rows and pairs that it handles
 */
record PartitionTask(int buildFrom, int buildTo, int probeFrom, int probeTo, double weight) {
    /** A task may hold this fraction of a worker's share before its partition is shared among several. */
    private static final int TASKS_PER_WORKER = 4;

    private static final int KEYS_SAMPLED = 16;

    /**
     * Lists the tasks of two sides that were partitioned alike: in order, or else cut up and the heaviest first.
     *
     * @param maxBuildRows larger partitions are left out
     */
    static List<PartitionTask> list(
            Partitions build, Partitions probe, int maxBuildRows, boolean ordered, Operation operation) {
        int workers = operation.workers.countFor((long) build.rows() + probe.rows());
        boolean balance = workers > 1 && !ordered;
        double[] partners = balance ? partnersPerRow(build, operation) : null;
        List<PartitionTask> whole = new ArrayList<>();
        for (int i = 0; i < build.count(); i++) {
            if (probe.rows(i) > 0 && build.rows(i) > 0 && build.rows(i) <= maxBuildRows) {

                int[] builds = build.offsets();
                int[] probes = probe.offsets();
                whole.add(new PartitionTask(
                        builds[i],
                        builds[i + 1],
                        probes[i],
                        probes[i + 1],
                        build.rows(i) + probe.rows(i) * (partners == null ? 1 : partners[i])));
            }
        }
        return balance ? balanced(whole, workers) : whole;
    }

    private static double[] partnersPerRow(Partitions build, Operation operation) {
        double[] partners = new double[build.count()];
        Arrays.fill(partners, 1);
        // Only a partition that stands out can hold many duplicates, unless all are large.
        int[] suspects = IntStream.range(0, build.count())
                .filter(i -> build.count() <= 256 || build.rows(i) > 1.1 * build.rows() / build.count())
                .toArray();
        try (Operation step = operation.nested()) {
            step.workers.parallel(
                    KeySample.workersForDraws((long) KEYS_SAMPLED * suspects.length, step), suspects.length, () -> {
                        TupleSource.Reader reader = build.source().open(step);
                        return task -> partners[suspects[task]] = partnersPerRow(build, suspects[task], reader);
                    });
        }
        return partners;
    }

    private static double partnersPerRow(Partitions build, int partition, TupleSource.Reader reader) {
        KeySample sample = KeySample.of(
                reader, build.source().keyWidth(), build.offsets()[partition], build.rows(partition), KEYS_SAMPLED, 0);
        long equalPairs = sample.pairsWith(sample) - sample.keys().length;
        return 1 + (double) build.rows(partition) * equalPairs / (KEYS_SAMPLED * KEYS_SAMPLED);
    }

    private static List<PartitionTask> balanced(List<PartitionTask> whole, int workers) {
        double total = whole.stream().mapToDouble(PartitionTask::weight).sum();
        double heaviest = total / (TASKS_PER_WORKER * workers);
        List<PartitionTask> tasks = new ArrayList<>();
        for (PartitionTask task : whole) {
            long rows = (long) task.probeTo - task.probeFrom;
            // Each piece prepares the build side anew, so that must be the lesser part of its work.
            double worthwhile = Math.min((double) rows, task.weight / 2 / (task.buildTo - task.buildFrom));
            int pieces = Math.max(1, (int) Math.min(task.weight / heaviest, worthwhile));
            for (int piece = 0; piece < pieces; piece++) {
                int from = task.probeFrom + (int) (rows * piece / pieces);
                int to = task.probeFrom + (int) (rows * (piece + 1) / pieces);
                tasks.add(new PartitionTask(task.buildFrom, task.buildTo, from, to, task.weight / pieces));
            }
        }
        tasks.sort(Comparator.comparingDouble(PartitionTask::weight).reversed());
        return tasks;
    }
}

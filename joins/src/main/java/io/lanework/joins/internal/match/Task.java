package io.lanework.joins.internal.match;

import io.lanework.joins.internal.keys.Sample;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Parts;
import io.lanework.radix.internal.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A whole partition of the build side, and all or some of the same partition of the probe side.
 *
 * @param weight about the rows and pairs that it handles
 */
record Task(int buildFrom, int buildTo, int probeFrom, int probeTo, double weight) {
    /** A task may hold this fraction of a worker's share before its partition is shared among several. */
    private static final int TASKS_A_WORKER = 4;

    private static final int WORDS_SAMPLED = 16;

    /**
     * Lists the tasks of two sides that were partitioned alike: in order, or else cut up and the heaviest first.
     *
     * @param mostBuildRows larger partitions are left out
     */
    static List<Task> list(Parts build, Parts probe, int mostBuildRows, boolean ordered, Operation operation) {
        int workers = operation.workersFor((long) build.rows() + probe.rows());
        boolean balance = workers > 1 && !ordered;
        Source.Reader reader = build.source().open(operation);
        List<Task> whole = new ArrayList<>();
        for (int i = 0; i < build.count(); i++) {
            if (probe.rows(i) > 0 && build.rows(i) > 0 && build.rows(i) <= mostBuildRows) {
                operation.checkCancelled();
                // Only a partition that stands out can hold many duplicates, unless all are large.
                boolean suspect = build.count() <= 256 || build.rows(i) > 1.1 * build.rows() / build.count();
                double partners = balance && suspect ? partnersOfARow(build, i, reader) : 1;
                int[] builds = build.offsets();
                int[] probes = probe.offsets();
                whole.add(new Task(
                        builds[i], builds[i + 1], probes[i], probes[i + 1], build.rows(i) + probe.rows(i) * partners));
            }
        }
        return balance ? balanced(whole, workers) : whole;
    }

    private static double partnersOfARow(Parts build, int partition, Source.Reader reader) {
        Sample sample = Sample.of(
                reader, build.source().keyWidth(), build.offsets()[partition], build.rows(partition), WORDS_SAMPLED, 0);
        long equalPairs = sample.pairsWith(sample) - sample.words().length;
        return 1 + (double) build.rows(partition) * equalPairs / (WORDS_SAMPLED * WORDS_SAMPLED);
    }

    private static List<Task> balanced(List<Task> whole, int workers) {
        double total = whole.stream().mapToDouble(Task::weight).sum();
        double heaviest = total / (TASKS_A_WORKER * workers);
        List<Task> tasks = new ArrayList<>();
        for (Task task : whole) {
            long rows = (long) task.probeTo - task.probeFrom;
            // Each piece prepares the build side anew, so that must be the lesser part of its work.
            double worthwhile = Math.min((double) rows, task.weight / 2 / (task.buildTo - task.buildFrom));
            int pieces = Math.max(1, (int) Math.min(task.weight / heaviest, worthwhile));
            for (int piece = 0; piece < pieces; piece++) {
                int from = task.probeFrom + (int) (rows * piece / pieces);
                int to = task.probeFrom + (int) (rows * (piece + 1) / pieces);
                tasks.add(new Task(task.buildFrom, task.buildTo, from, to, task.weight / pieces));
            }
        }
        tasks.sort(Comparator.comparingDouble(Task::weight).reversed());
        return tasks;
    }
}

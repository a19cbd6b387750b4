package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.work.Operation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A whole partition of the build side, and all or some of the same partition of the probe side. */
record Task(int buildFrom, int buildTo, int probeFrom, int probeTo) {
    /** A task may hold this fraction of a worker's probe rows before its partition is shared among several. */
    private static final int TASKS_A_WORKER = 4;

    /** Lists the tasks of two sides that were partitioned alike: in order, or else cut up and the largest first. */
    static List<Task> list(Parts build, Parts probe, boolean ordered, Operation operation) {
        int workers = operation.workersFor(
                (long) build.source().rows() + probe.source().rows());
        boolean balance = workers > 1 && !ordered;
        long largest = balance ? probe.source().rows() / TASKS_A_WORKER / workers + 1 : Integer.MAX_VALUE;
        int[] builds = build.offsets();
        int[] probes = probe.offsets();
        List<Task> tasks = new ArrayList<>();
        for (int i = 1; i < builds.length; i++) {
            for (long from = probes[i - 1]; from < probes[i] && builds[i - 1] < builds[i]; from += largest) {
                tasks.add(new Task(builds[i - 1], builds[i], (int) from, (int) Math.min(from + largest, probes[i])));
            }
        }
        if (balance) {
            tasks.sort(Comparator.comparingLong(Task::rows).reversed());
        }
        return tasks;
    }

    private long rows() {
        return (long) buildTo - buildFrom + probeTo - probeFrom;
    }
}

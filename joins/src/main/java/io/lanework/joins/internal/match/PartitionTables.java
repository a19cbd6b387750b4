package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.Scheme;
import io.lanework.joins.JoinPhase;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Source;
import java.util.List;

/** Each task builds a table of one partition, in memory that its worker reuses, and probes it. */
record PartitionTables(
        Source build, Source probe, List<Task> list, Scheme scheme, boolean oneRowAWord, Operation operation)
        implements Match {
    @Override
    public int tasks() {
        return list.size();
    }

    @Override
    public Prober newProber() {
        HashIndex index = new HashIndex(build, scheme, oneRowAWord, 1, operation);
        HashProber prober = new HashProber(scheme, operation);
        Source.Reader reader = probe.open(operation);
        return number -> {
            Task task = list.get(number);
            index.build(task.buildFrom(), task.buildTo(), task.buildTo() - task.buildFrom());
            return prober.aim(index, reader, task.probeFrom(), task.probeTo());
        };
    }

    @Override
    public JoinPhase preparation() {
        return JoinPhase.BUILD;
    }
}

package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinPhase;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.work.Operation;
import java.util.List;

/** Each task builds a table of one partition, in memory that its worker reuses, and probes it. */
record PartitionTables(
        TupleSource build,
        TupleSource probe,
        List<PartitionTask> list,
        TableFormat scheme,
        boolean oneRowPerKey,
        Operation operation)
        implements MatchTasks {
    @Override
    public int tasks() {
        return list.size();
    }

    @Override
    public Prober newProber() {
        HashIndex index = new HashIndex(build, scheme, oneRowPerKey, 1, operation);
        HashProber prober = new HashProber(scheme, operation);
        TupleSource.Reader reader = probe.open(operation);
        return number -> {
            PartitionTask task = list.get(number);
            index.build(task.buildFrom(), task.buildTo(), task.buildTo() - task.buildFrom());
            return prober.aim(index, reader, task.probeFrom(), task.probeTo());
        };
    }

    @Override
    public JoinPhase preparation() {
        return JoinPhase.BUILD;
    }
}

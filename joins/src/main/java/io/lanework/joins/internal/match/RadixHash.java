package io.lanework.joins.internal.match;

import io.lanework.hash.internal.LinearTable;
import io.lanework.hash.internal.Table;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.flow.Tally;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.Partitioning;
import java.util.List;

/**
 * Both sides are partitioned by the top bits of their scrambled words. Each task builds a table of one partition, which
 * fits in L2, and probes it. Scrambling is one to one, so the scrambled words stand in for the words throughout.
 */
public final class RadixHash implements Match {
    private final Parts build;
    private final Parts probe;
    private final List<Task> tasks;
    private final boolean oneRowAWord;
    private final Operation operation;

    public RadixHash(Inputs inputs, int bits, int passes, Scatter scatter, Operation operation, Tally tally) {
        this.operation = operation;
        oneRowAWord = inputs.oneRowAWord();
        Partitioning partitioning = Partitioning.byBits(inputs.width() * Byte.SIZE - bits, bits, passes, scatter);
        build = Parts.scatter(new Scrambled(inputs.build()), partitioning, operation);
        probe = Parts.scatter(new Scrambled(inputs.probe()), partitioning, operation);
        tasks = Task.list(build, probe, false, operation);
        tally.lap(JoinPhase.PARTITION);
    }

    @Override
    public int tasks() {
        return tasks.size();
    }

    @Override
    public Prober newProber() {
        Table.Scheme scheme = new LinearTable.Probing(build.source().keyWidth());
        HashIndex index = new HashIndex(build.source(), scheme, oneRowAWord, 1, operation);
        return new HashProber(probe.source(), scheme, operation) {
            @Override
            public void begin(int number) {
                Task task = tasks.get(number);
                index.build(task.buildFrom(), task.buildTo());
                aim(index, task.probeFrom(), task.probeTo());
            }
        };
    }

    @Override
    public JoinPhase preparation() {
        return JoinPhase.BUILD;
    }
}

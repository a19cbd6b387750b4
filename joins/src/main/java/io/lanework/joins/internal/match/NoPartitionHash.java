package io.lanework.joins.internal.match;

import io.lanework.hash.internal.Table;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.flow.Tally;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Source;

/** All workers build one table. Each task then probes it with a morsel of consecutive rows, so pairs come in probe order. */
public final class NoPartitionHash implements Match {
    /** Enough for the workers to finish together. */
    private static final int MORSELS_A_WORKER = 32;

    private final Source probe;
    private final Table.Scheme scheme;
    private final HashIndex index;
    private final int morsel;
    private final Operation operation;

    public NoPartitionHash(Inputs inputs, Table.Scheme scheme, Operation operation, Tally tally) {
        this.operation = operation;
        this.scheme = scheme;
        probe = inputs.probe();
        morsel = Math.max(1, Math.ceilDiv(probe.rows(), MORSELS_A_WORKER * operation.threads()));
        int rows = inputs.build().rows();
        index = new HashIndex(inputs.build(), scheme, inputs.oneRowAWord(), operation.workersFor(rows), operation);
        index.build(0, rows);
        tally.lap(JoinPhase.BUILD);
    }

    @Override
    public int tasks() {
        return Math.ceilDiv(probe.rows(), morsel);
    }

    @Override
    public Prober newProber() {
        return new HashProber(probe, scheme, operation) {
            @Override
            public void begin(int task) {
                aim(index, task * morsel, (int) Math.min((task + 1L) * morsel, probe.rows()));
            }
        };
    }

    @Override
    public JoinPhase preparation() {
        return JoinPhase.MATCH;
    }
}

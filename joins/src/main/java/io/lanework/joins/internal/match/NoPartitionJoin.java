package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinPhase;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.work.Operation;

/** All workers build one table. Each task then probes it with a morsel of consecutive rows, so pairs come in probe order. */
public final class NoPartitionJoin implements MatchTasks {
    /** Enough for the workers to finish together. */
    private static final int MORSELS_PER_WORKER = 32;

    private final TupleSource probe;
    private final HashIndex index;
    private final int morsel;
    private final Operation operation;

    private NoPartitionJoin(HashIndex index, TupleSource probe, Operation operation) {
        this.index = index;
        this.probe = probe;
        this.operation = operation;
        morsel = Math.max(1, Math.ceilDiv(probe.rows(), MORSELS_PER_WORKER * operation.threads()));
    }

    /** Returns the build rows that went into the table. */
    public static int run(JoinInputs inputs, TableFormat scheme, long distinct, MatchRounds rounds) {
        HashIndex index = HashIndex.of(inputs.build(), scheme, inputs.oneRowPerKey(), distinct, rounds.operation());
        rounds.metrics().lap(JoinPhase.BUILD);
        rounds.run(new NoPartitionJoin(index, inputs.probe(), rounds.operation()));
        return index.rows();
    }

    @Override
    public int tasks() {
        return Math.ceilDiv(probe.rows(), morsel);
    }

    @Override
    public Prober newProber() {
        HashProber prober = new HashProber(index.scheme(), operation);
        TupleSource.Reader reader = probe.open(operation);
        return task -> prober.aim(index, reader, task * morsel, (int) Math.min((task + 1L) * morsel, probe.rows()));
    }

    @Override
    public JoinPhase preparation() {
        return JoinPhase.MATCH;
    }
}

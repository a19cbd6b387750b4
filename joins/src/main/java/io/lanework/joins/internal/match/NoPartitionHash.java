package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.Scheme;
import io.lanework.joins.JoinPhase;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Source;

/** All workers build one table. Each task then probes it with a morsel of consecutive rows, so pairs come in probe order. */
public final class NoPartitionHash implements Match {
    /** Enough for the workers to finish together. */
    private static final int MORSELS_A_WORKER = 32;

    private final Source probe;
    private final HashIndex index;
    private final int morsel;
    private final Operation operation;

    private NoPartitionHash(HashIndex index, Source probe, Operation operation) {
        this.index = index;
        this.probe = probe;
        this.operation = operation;
        morsel = Math.max(1, Math.ceilDiv(probe.rows(), MORSELS_A_WORKER * operation.threads()));
    }

    /** Returns the build rows that went into the table. */
    public static int run(Inputs inputs, Scheme scheme, long distinct, Rounds rounds) {
        HashIndex index = HashIndex.of(inputs.build(), scheme, inputs.oneRowAWord(), distinct, rounds.operation());
        rounds.tally().lap(JoinPhase.BUILD);
        rounds.run(new NoPartitionHash(index, inputs.probe(), rounds.operation()));
        return index.rows();
    }

    @Override
    public int tasks() {
        return Math.ceilDiv(probe.rows(), morsel);
    }

    @Override
    public Prober newProber() {
        HashProber prober = new HashProber(index.scheme(), operation);
        Source.Reader reader = probe.open(operation);
        return task -> prober.aim(index, reader, task * morsel, (int) Math.min((task + 1L) * morsel, probe.rows()));
    }

    @Override
    public JoinPhase preparation() {
        return JoinPhase.MATCH;
    }
}

package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinPhase;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;

/** The no-partition hash join: all workers build one table. Each task then probes it with a morsel of consecutive rows, in order. */
public final class NoPartitionJoin {
    /** Enough for the workers to finish together. */
    private static final int MORSELS_PER_WORKER = 32;

    private NoPartitionJoin() {}

    /** Returns the build rows that went into the table. */
    public static int run(
            JoinInputs inputs, TableFormat format, long distinct, HashIndex.Duplicates duplicates, MatchRounds rounds) {
        Operation operation = rounds.operation();
        HashIndex index = HashIndex.of(
                inputs.build(), format, inputs.oneRowPerKey(), inputs.carriedBits(), distinct, duplicates, operation);
        rounds.metrics().lap(JoinPhase.BUILD);
        int rows = inputs.probe().rows();
        int workers = operation.workers.countFor(inputs.rows());
        int morsel = Math.max(1, Math.ceilDiv(rows, workers == 1 ? 1 : MORSELS_PER_WORKER * workers));
        rounds.run(new MatchTasks(Math.ceilDiv(rows, morsel), JoinPhase.MATCH, () -> {
            HashProber prober = new HashProber(index.format(), operation);
            TupleSource.Reader reader = inputs.probe().open(operation);
            return task -> prober.start(index, reader, task * morsel, (int) Math.min((task + 1L) * morsel, rows));
        }));
        return index.rows();
    }
}

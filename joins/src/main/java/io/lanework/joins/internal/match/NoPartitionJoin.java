package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.match.HashIndex.Duplicates;
import io.lanework.kernels.internal.exec.Operation;

/**
 * The no-partition hash join: all workers build one table, for about {@code distinct} keys. Each task then probes it
 * with a morsel of consecutive rows, in order.
 */
public record NoPartitionJoin(TableFormat table, long distinct) implements Strategy {

    @Override
    public JoinAlgorithm algorithm() {
        return JoinAlgorithm.NO_PARTITION_HASH;
    }

    @Override
    public long minBytes(JoinInputs inputs, Operation operation) {
        return table.bytesFor(distinct);
    }

    @Override
    public long maxBytes(JoinInputs inputs, Operation operation) {
        return HashIndex.maxBytes(table, inputs.build().rows(), inputs.oneRowPerKey());
    }

    @Override
    public int run(JoinInputs inputs, MatchRounds rounds) {
        return run(inputs, inputs.ordered() ? Duplicates.GROUPED : Duplicates.APART_IF_FEW, rounds);
    }

    int run(JoinInputs inputs, Duplicates duplicates, MatchRounds rounds) {
        Operation operation = rounds.operation();
        HashIndex index = HashIndex.of(
                inputs.build(), table, inputs.oneRowPerKey(), inputs.carriedBits(), distinct, duplicates, operation);
        rounds.metrics().lap(JoinPhase.BUILD);
        rounds.run(MatchTasks.ofMorsels(
                inputs.probe().rows(),
                operation.workers.countFor(inputs.rows()),
                () -> new HashProber(index, inputs.probe().open(operation), operation)::start));
        return index.rows();
    }
}

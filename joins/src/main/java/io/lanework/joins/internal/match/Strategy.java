package io.lanework.joins.internal.match;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.internal.inequality.InequalityJoin;
import io.lanework.kernels.internal.exec.Operation;

/** A join algorithm with the settings that the planner chose for it. */
public sealed interface Strategy permits NoPartitionJoin, RadixHashJoin, SortMergeJoin, InequalityJoin {
    JoinAlgorithm algorithm();

    /** The memory that it needs if the sample is right. With less, it is not tried. */
    long minBytes(JoinInputs inputs, Operation operation);

    /** The memory that it needs for the worst duplicates and skew, less each worker's buffers. */
    long maxBytes(JoinInputs inputs, Operation operation);

    /** Hands in all matches, and returns the build rows that it took in. */
    int run(JoinInputs inputs, MatchRounds rounds);
}

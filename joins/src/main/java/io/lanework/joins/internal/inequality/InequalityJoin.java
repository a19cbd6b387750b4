package io.lanework.joins.internal.inequality;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.internal.match.JoinInputs;
import io.lanework.joins.internal.match.Strategy;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.WorkspaceState;

/** A strategy that matches by inequalities. It reads its columns itself, and has no use for normalized keys. */
public sealed interface InequalityJoin extends Strategy permits IndexedJoin, AsOfSweep, AsOfMerge {
    InequalityMatch match();

    /** Whether the pairs come in the order of their probe rows. */
    boolean keepsProbeOrder();

    @Override
    default JoinAlgorithm algorithm() {
        return JoinAlgorithm.INEQUALITY;
    }

    /** It makes do with what there is, or finds out that it cannot. */
    @Override
    default long minBytes(JoinInputs inputs, Operation operation) {
        return 0;
    }

    /** Begins a step whose large blocks are files, if there is a spill directory and little memory. */
    static Operation beginStep(Operation operation) {
        return operation.spill().isAllowed()
                ? Operation.begin(((WorkspaceState) operation.asWorkspace()).overflowingToFiles())
                : operation.nested();
    }
}

package io.lanework.joins.internal.output;

import io.lanework.joins.internal.match.RowMover;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.select.RowLayout;
import org.jspecify.annotations.Nullable;

/** The output columns of one side, ready for any worker to materialize: with their copy by rows, if the plan has one. */
public record SideOutput(SidePlan plan, @Nullable RowLayout rows, RowMover mover) {
    public static SideOutput prepare(SidePlan plan, Operation operation) {
        if (plan.partitionsRows()) {
            PartitionedRows partitioned = new PartitionedRows(plan, operation);
            return new SideOutput(plan, partitioned.layout, partitioned);
        }
        return new SideOutput(plan, plan.byRow() ? RowLayout.inOrder(plan.columns(), operation) : null, RowMover.NONE);
    }
}

package io.lanework.joins.internal.plan;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.driver.NullPass;
import io.lanework.joins.internal.filter.PairFilters;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.keys.KeyFilter;
import io.lanework.joins.internal.match.JoinInputs;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.kernels.internal.exec.Operation;

/** An upper bound on the scratch memory of a join. */
public final class MemoryBound {
    /** Readers, slabs and the pads of buffers. */
    private static final long BYTES_PER_WORKER = 1 << 20;

    /** Write-combining buffers, or the largest table of a partition that is not oversized, and then some. */
    private static final int CACHES_PER_WORKER = 8;

    /** More than any algorithm takes for a step of the null pass, a merge join's share for each worker aside. */
    private static final int STEP_BYTES_PER_ROW = 128;

    /** A worker's buffers for one batch, the bytes of strings aside. */
    private static final long BYTES_PER_OUTPUT_COLUMN = 32 << 10;

    /** What an index of inequalities may take beyond such a step, if each row has a key of its own. */
    private static final long INDEX_BYTES_PER_ROW = 256;

    private MemoryBound() {}

    /** Enough to leave the planner a free choice. */
    public static long beforePlanning(JoinSpec spec, Operation operation) {
        long rows = spec.inputRows();
        long bytes = STEP_BYTES_PER_ROW * rows + copiesOfHeapColumns(spec, operation);
        for (OutputSpec.Selected column : spec.output.columns()) {
            bytes += 2L * column.data().size() * column.data().codesWithNulls().laneWidth() + BYTES_PER_OUTPUT_COLUMN;
        }
        long ofWorker = Math.min(ofWorker(operation), BYTES_PER_WORKER / 4 + STEP_BYTES_PER_ROW * rows);
        return bytes + operation.workers.countFor(rows) * ofWorker;
    }

    /** The row ids of a collected result with as many rows as the input, in chunks that may be half empty. */
    public static long ofUsualResult(JoinSpec spec) {
        return 4L * Integer.BYTES * spec.inputRows();
    }

    private static long ofWorker(Operation operation) {
        return BYTES_PER_WORKER + CACHES_PER_WORKER * operation.caches().level2();
    }

    /** The match flags, and the native copies of the heap columns that filters read. */
    static long ofLaterStages(JoinSpec spec, ConditionPlan conditions, Operation operation) {
        boolean filters = !conditions.areExact() || NullPass.isNeeded(spec);
        return (spec.kind == JoinKind.INNER ? 0 : spec.inputRows())
                + (filters ? copiesOfHeapColumns(spec, operation) : 0);
    }

    private static long copiesOfHeapColumns(JoinSpec spec, Operation operation) {
        long bytes = 0;
        for (ColumnPair columns : spec.columns()) {
            bytes += PairFilters.bytesCopied(columns.left(), operation)
                    + PairFilters.bytesCopied(columns.right(), operation);
        }
        return bytes;
    }

    /** A block that is reused may be an eighth larger than was asked for, and a buffer has a tenth to spare. */
    public static long of(JoinPlan plan, Operation operation) {
        JoinSpec spec = plan.spec;
        JoinInputs inputs = plan.inputs;
        long matching = plan.strategy.maxBytes(inputs, operation)
                + (plan.usesBloomFilter ? KeyFilter.bytesFor(inputs.build().rows(), operation) : 0)
                + (plan.dropsDuplicates ? (long) inputs.build().rows() * inputs.width() : 0);
        long lists = (3L * spec.keys().size() + 2) * Integer.BYTES;
        boolean mayStartOver = InequalityPlanner.mayTakeOver(spec, operation);
        long furtherPasses = NullPass.isNeeded(spec) || mayStartOver
                ? spec.inputRows() * (lists + STEP_BYTES_PER_ROW + 28L * operation.workers.threads())
                : 0;
        furtherPasses += mayStartOver
                ? INDEX_BYTES_PER_ROW
                        * spec.rows(OutputShape.of(spec.kind).keptSide().other())
                : 0;
        long workers = plan.workers(operation) * ofWorker(operation);
        long output = BYTES_PER_OUTPUT_COLUMN
                * plan.workers(operation)
                * spec.output.columns().size();
        for (JoinSide side : JoinSide.values()) {
            output += plan.output(side).bytes();
        }
        long all = plan.bytesHeld
                + output
                + ofLaterStages(spec, plan.conditions, operation)
                + Math.max(matching, furtherPasses)
                + workers;
        return Math.min(operation.memory.limit(), all / 4 * 5);
    }
}

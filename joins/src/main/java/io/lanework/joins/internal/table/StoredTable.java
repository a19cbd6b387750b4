package io.lanework.joins.internal.table;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.driver.BuildSide;
import io.lanework.joins.internal.driver.NullPass;
import io.lanework.joins.internal.driver.ProbeSide;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.output.SideOutput;
import io.lanework.joins.internal.output.SidePlan;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.plan.OutputPlanner;
import io.lanework.joins.internal.plan.Selectivities;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.radix.internal.rows.RowBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** A table in memory: copies of the build columns, and the {@link BuildSide} over them. */
public final class StoredTable implements BuiltTable {
    final RowBuffer columns;
    final BuildSide build;
    private final HashIndex index;

    final Workspace workspace;
    final SideOutput output;

    /** Those of each key, if the table holds them inline. */
    final List<Integer> keyWords;

    /** Whether there is one key, which is looked up as it lies and which no other stage reads. */
    final boolean keyIsOnlyLookedUp;

    private final Operation operation;

    /** Takes over {@code operation}, which holds all memory but that of the columns and the hash tables, if it succeeds. */
    StoredTable(JoinSpec shape, JoinSide side, RowBuffer columns, Workspace workspace, Operation operation) {
        this.columns = columns;
        this.workspace = workspace;
        this.operation = operation;
        JoinSpec spec =
                joinWith(new RowBuffer(shape.batchTypes(side.other()), operation).view(), shape, side, operation);
        build = new BuildSide(spec, side, true, false, operation);
        if (NullPass.appliesTo(shape.kind())) {
            build.nullPatterns(); // now, since probes do not allocate from this operation
        }
        ConditionPlan conditions = ConditionPlan.ofTypes(spec, List.of()).inlined(spec, side, operation);
        keyWords = conditions.normalizedKey().words();
        keyIsOnlyLookedUp = conditions.normalizedKey().isTheColumn() && !NullPass.appliesTo(shape.kind());
        SidePlan plan = OutputPlanner.ofTable(spec, side, conditions, operation);
        output = SideOutput.prepare(plan, operation);
        ProbeSide noRows = new ProbeSide(spec, build, false, Selectivities::assumed, operation);
        index = build.table(noRows.firstPass(conditions), plan.carried(), workspace);
    }

    /**
     * Returns a join of the build rows with probe rows. If a null-safe key can match nulls, both its columns get a bitmap, so that
     * all batches normalize their keys alike.
     */
    JoinSpec joinWith(BatchData probe, JoinSpec shape, JoinSide buildSide, Operation memory) {
        List<ColumnData> own = new ArrayList<>(columns.view().data());
        List<ColumnData> other = new ArrayList<>(probe.data());
        List<Condition> compared = shape.conditionsOnColumns();
        for (int i = 0; i < compared.size(); i++) {
            if (compared.get(i) instanceof KeyCondition key
                    && key.nullSafe()
                    && (NullPass.appliesTo(shape.kind()) || columns.hasNulls(i))) {
                own.set(i, columns.viewWithValidity(i));
                if (other.get(i).validity() == null) {
                    MemorySegment ones = memory.memory
                            .allocate(Math.ceilDiv(probe.size(), Byte.SIZE))
                            .fill((byte) -1);
                    other.set(i, other.get(i).withValidity(ones, 0));
                }
            }
        }
        return shape.withSides(buildSide, own, other).withEqualitiesAsKeys();
    }

    @Override
    public List<BatchData> rows() {
        return List.of(columns.view());
    }

    @Override
    public long distinctKeys() {
        return index.distinctKeys();
    }

    @Override
    public boolean hasUniqueKeys() {
        return build.hasUniqueKeys();
    }

    @Override
    public long bytes() {
        return build.bytes();
    }

    @Override
    public TableProbe newProbe(JoinSpec shape) {
        return new BatchProbe(this, shape);
    }

    @Override
    public void close() {
        build.close();
        operation.close();
    }
}

package io.lanework.joins.internal;

import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.filter.PairFilters;
import io.lanework.joins.internal.flow.JoinMetrics;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.kind.NullPass;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.plan.Explanation;
import io.lanework.joins.internal.plan.JoinPlan;
import io.lanework.joins.internal.plan.Selectivities;
import io.lanework.joins.internal.sink.CallbackSink;
import io.lanework.joins.internal.sink.CollectedRows;
import io.lanework.joins.internal.sink.CollectingSink;
import io.lanework.joins.internal.sink.ResultBudget;
import io.lanework.joins.internal.sink.ResultSort;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;

/** One run of a join, from its plan to its last row. */
public final class JoinDriver {
    private final JoinSpec spec;
    private final Operation operation;
    private final JoinMetrics metrics;
    private final PairFilters filter;
    private final Selectivities estimates;
    private final JoinPlan plan;

    JoinDriver(JoinSpec spec, Operation operation, JoinMetrics metrics) {
        this.spec = spec;
        this.operation = operation;
        this.metrics = metrics;
        spec.checkReadable(operation);
        operation.checkCancelled();
        filter = new PairFilters(operation);
        estimates = new Selectivities(spec, filter, operation);
        ConditionPlan predicates = ConditionPlan.choose(spec, estimates, operation);
        plan = new JoinPlan(spec, predicates, side -> predicates.normalizedKey().source(side, spec), operation);
        metrics.planned(plan.algorithm(), plan.buildSide());
    }

    public static String explain(JoinSpec spec, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            JoinDriver execution = new JoinDriver(spec, operation, new JoinMetrics());
            return Explanation.of(execution.plan, execution.estimates, operation);
        }
    }

    public static long memoryBound(JoinSpec spec, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            return new JoinDriver(spec, operation, new JoinMetrics()).plan.memoryBound(operation);
        }
    }

    public static void stream(
            JoinSpec spec, Workspace workspace, Consumer<? super JoinBatch> consumer, JoinMetrics metrics) {
        try (Operation operation = Operation.begin(workspace)) {
            new JoinDriver(spec, operation, metrics)
                    .into(new CallbackSink(consumer, spec.order() != JoinOrder.ANY, operation));
            metrics.finished(operation.meter());
        }
    }

    public static CollectedRows collect(JoinSpec spec, Workspace workspace, JoinMetrics metrics) {
        try (Operation operation = Operation.begin(workspace)) {
            JoinDriver execution = new JoinDriver(spec, operation, metrics);
            CollectingSink collector =
                    new CollectingSink(OutputShape.of(spec.kind()), execution.newBudget(), operation);
            execution.into(collector);
            CollectedRows rows = collector.finish();
            metrics.finished(operation.meter());
            return rows;
        }
    }

    /** Runs the whole join, in the order that was asked for. */
    void into(Sink sink) {
        if (plan.needsSorting()) {
            ResultBudget budget = newBudget();
            CollectingSink unsorted = new CollectingSink(OutputShape.of(spec.kind()), budget, operation);
            emit(unsorted);
            new ResultSort(spec, operation).sort(unsorted, budget, sink);
        } else {
            emit(sink);
        }
        metrics.addRows(sink.rows());
    }

    private void emit(Sink sink) {
        KindStage kind = KindStage.of(
                spec.kind(),
                plan.findsEachRowOnce() && spec.order() == JoinOrder.ANY,
                side -> MatchFlags.allocate(side, spec.rows(side), operation));
        pipeline().run(kind, sink);
        MatchFlags flags = kind.settled();
        if (flags != null && NullPass.isNeeded(spec)) {
            new NullPass(spec, flags, this::semiJoin, operation).run();
        }
        for (DeferredRows deferred : kind.deferredRows()) {
            deferred.emit(OutputShape.of(spec.kind()), spec.tuning().batchSize, sink, operation);
        }
    }

    /** One step of the null pass. It has an operation of its own, so that its memory is free for the next. */
    private void semiJoin(List<KeyCondition> keys, MemorySegment leftRows, MemorySegment rightRows, KindStage kind) {
        try (Operation step = operation.nested()) {
            NormalizedKey normalized = NormalizedKey.hashOf(keys);
            JoinPlan stepPlan = new JoinPlan(
                    spec.forStep(),
                    ConditionPlan.around(normalized, keys, spec, estimates::selectivity, "a step"),
                    side -> normalized.source(side, spec, side == JoinSide.LEFT ? leftRows : rightRows),
                    step);
            new Pipeline(stepPlan, filter, spec.tuning().batchSize, step, new JoinMetrics()).run(kind);
        }
    }

    Pipeline pipeline() {
        return new Pipeline(plan, filter, spec.tuning().batchSize, operation, metrics);
    }

    private ResultBudget newBudget() {
        return new ResultBudget(spec.inputRows(), () -> RowCounting.forecast(spec, operation.asWorkspace()), operation);
    }
}

package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.filter.PairFilters;
import io.lanework.joins.internal.flow.JoinMetrics;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.match.Lookups;
import io.lanework.joins.internal.match.MatchTasks;
import io.lanework.joins.internal.match.RowMover;
import io.lanework.joins.internal.output.OutputBatch;
import io.lanework.joins.internal.output.SideOutput;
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
import io.lanework.kernels.internal.work.Operation;
import io.lanework.kernels.internal.work.Workers;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a join of whole columns, from its plan to its last row. The algorithm cuts each pass into tasks, and each worker runs
 * those on a {@link ProbeOperator} of its own.
 */
public final class JoinDriver {
    /** Enough tasks of deferred rows for the workers to finish together. */
    private static final int TASKS_PER_WORKER = 4;

    public final JoinMetrics metrics = new JoinMetrics();
    public final JoinPlan plan;

    private final JoinSpec spec;
    private final Operation operation;

    private final PairFilters filter;
    private final Selectivities selectivities;
    private final Map<JoinSide, SideOutput> outputs = new EnumMap<>(JoinSide.class);

    /** Plans the join. */
    public JoinDriver(JoinSpec spec, Operation operation) {
        this(spec, null, operation);
    }

    /** Plans the join, with its conditions shared as {@code given} unless that is null. */
    public JoinDriver(JoinSpec spec, @Nullable ConditionPlan given, Operation operation) {
        this.spec = spec;
        this.operation = operation;

        spec.checkOutput();
        spec.checkReadable(operation);
        operation.checkCancelled();
        filter = new PairFilters(operation);
        selectivities = new Selectivities(spec, filter, operation);
        ConditionPlan conditions = given != null ? given : ConditionPlan.choose(spec, selectivities, operation);
        plan = new JoinPlan(spec, conditions, side -> conditions.normalizedKey().source(side, spec), true, operation);
        metrics.algorithm = plan.algorithm();
        metrics.buildSide = plan.buildSide();
        metrics.lap(JoinPhase.PLAN);
    }

    public String explain() {
        return Explanation.of(plan, selectivities, operation);
    }

    public CollectedRows collect() {
        CollectingSink collector = new CollectingSink(OutputShape.of(spec.kind()), newBudget(), operation);
        run(collector);
        CollectedRows rows = collector.finish(spec.output(), output(JoinSide.LEFT), output(JoinSide.RIGHT));
        metrics.lap(JoinPhase.FINISH);
        return rows;
    }

    /** Hands the output to {@code consumer}, a batch at a time. */
    public void deliver(Consumer<? super JoinBatch> consumer) {
        Consumer<RowPairs> outlet = spec.output().columns().isEmpty() ? consumer::accept : materializing(consumer);
        run(new CallbackSink(outlet, spec.order() != JoinOrder.ANY, operation));
    }

    private Consumer<RowPairs> materializing(Consumer<? super JoinBatch> consumer) {
        SideOutput left = output(JoinSide.LEFT);
        SideOutput right = output(JoinSide.RIGHT);
        @Nullable OutputBatch[] ofWorker = new OutputBatch[operation.workers.threads()];
        return pairs -> {
            OutputBatch batch = ofWorker[pairs.worker];
            if (batch == null) {
                batch = new OutputBatch(spec.output(), left, right, spec.tuning().batchSize, operation);
                ofWorker[pairs.worker] = batch;
            }
            consumer.accept(batch.fill(pairs));
        };
    }

    private SideOutput output(JoinSide side) {
        return outputs.computeIfAbsent(side, _ -> SideOutput.prepare(plan.output(side), operation));
    }

    /** Runs the whole join, in the order that was asked for. */
    public void run(Sink sink) {
        if (plan.needsSorting()) {
            ResultBudget budget = newBudget();
            CollectingSink unsorted = new CollectingSink(OutputShape.of(spec.kind()), budget, operation);
            emit(unsorted);
            new ResultSort(spec, operation).sort(unsorted, budget, sink);
        } else {
            emit(sink);
        }
        metrics.rows = sink.rows();
        metrics.peakBytes = operation.memory.meter().peakBytes();
        metrics.spilledBytes = operation.memory.meter().spilledBytes();
        metrics.lap(JoinPhase.FINISH);
    }

    private void emit(Sink sink) {
        boolean emitsAtOnce = plan.emitsAtOnce();
        BuildSide build = new BuildSide(spec, plan.buildSide(), false, emitsAtOnce, operation);
        ProbeSide probe = new ProbeSide(spec, build, emitsAtOnce, selectivities::selectivity, operation);
        match(probe.firstPass(plan.conditions()).kind(), sink);
        for (ProbePass pass = probe.nextNullPass(); pass != null; pass = probe.nextNullPass()) {
            matchNulls(pass, sink);
        }
        emitDeferred(probe.deferredRows(), sink);
        emitDeferred(build.endProbing(), sink);
    }

    /** Passes all partners to {@code kind}. */
    void match(KindStage kind, Sink sink) {
        match(plan, kind, sink, operation, metrics);
    }

    /** A null pass is planned as a join of its own, and has an operation of its own so that its memory is free for the next. */
    private void matchNulls(ProbePass pass, Sink sink) {
        try (Operation step = operation.nested()) {
            JoinPlan stepPlan =
                    new JoinPlan(spec.forStep(), pass.conditions(), side -> pass.keys(side, step), false, step);
            match(stepPlan, pass.kind(), sink, step, new JoinMetrics());
        }
    }

    private void match(JoinPlan plan, KindStage kind, Sink sink, Operation operation, JoinMetrics metrics) {
        Supplier<Consumer<RowPairs>> newFilter = filter.of(plan.conditions().filters());
        Function<JoinSide, RowMover> movers =
                side -> plan.output(side).partitionsRows() ? output(side).mover() : RowMover.NONE;
        plan.run(operation, movers, metrics, match -> {
            sink.drain(plan.workers(operation), match.count(), (worker, outlet) -> {
                MatchTasks.Prober prober = match.newProber().get();
                ProbeOperator operator = newOperator(plan, worker);
                Consumer<Lookups> start = operator.prepare(kind, newFilter.get());
                return task -> {
                    long begun = System.nanoTime();
                    start.accept(prober.begin(task));
                    long prepared = System.nanoTime();
                    operator.drainTo(outlet);
                    operator.report(metrics, prepared - begun, System.nanoTime() - begun);
                };
            });
            metrics.lapOfTasks(match.preparation());
        });
    }

    /** Emits the rows in ascending order. */
    private void emitDeferred(@Nullable DeferredRows deferred, Sink sink) {
        if (deferred == null) {
            return;
        }
        int rows = deferred.flags().rows();
        int workers = operation.workers.countFor(rows);
        int tasks = workers == 1 ? 1 : TASKS_PER_WORKER * workers;
        sink.drain(workers, tasks, (worker, outlet) -> {
            ProbeOperator operator = newOperator(plan, worker);
            return task -> {
                operator.startDeferred(
                        deferred, Workers.chunkStart(rows, tasks, task), Workers.chunkStart(rows, tasks, task + 1));
                operator.drainTo(outlet);
            };
        });
    }

    /** Whether each candidate is a row of the result, so that {@link #countCandidates} counts those. */
    boolean returnsItsCandidates() {
        return spec.kind() == JoinKind.INNER && plan.conditions().areExact();
    }

    long countCandidates() {
        LongAdder total = new LongAdder();
        plan.run(
                operation,
                _ -> RowMover.NONE,
                metrics,
                match -> operation.workers.parallel(plan.workers(operation), match.count(), () -> {
                    MatchTasks.Prober prober = match.newProber().get();
                    ProbeOperator operator = newOperator(plan, 0);
                    return task -> total.add(operator.countCandidates(prober.begin(task)));
                }));
        return total.sum();
    }

    private ProbeOperator newOperator(JoinPlan plan, int worker) {
        return new ProbeOperator(
                OutputShape.of(spec.kind()), plan.buildSide(), spec.tuning().batchSize, worker, operation);
    }

    private ResultBudget newBudget() {
        return new ResultBudget(spec.inputRows(), () -> RowCounting.forecast(spec, operation.asWorkspace()), operation);
    }
}

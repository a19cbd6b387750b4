package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.filter.PairFilters;
import io.lanework.joins.internal.flow.JoinMetrics;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.keys.ExtremeRows;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.match.Lookups;
import io.lanework.joins.internal.match.MatchTasks;
import io.lanework.joins.internal.match.RowMover;
import io.lanework.joins.internal.output.Materializer;
import io.lanework.joins.internal.output.SideOutput;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.plan.Explanation;
import io.lanework.joins.internal.plan.JoinPlan;
import io.lanework.joins.internal.plan.MemoryBound;
import io.lanework.joins.internal.plan.Selectivities;
import io.lanework.joins.internal.sink.CallbackSink;
import io.lanework.joins.internal.sink.CollectedRows;
import io.lanework.joins.internal.sink.CollectingSink;
import io.lanework.joins.internal.sink.ResultBudget;
import io.lanework.joins.internal.sink.ResultSort;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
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

    /** Filtering so many candidates for each probe row costs about as much as finding the {@link ExtremeRows} and starting over. */
    private static final int CANDIDATES_PER_ROW = 6;

    public final JoinMetrics metrics = new JoinMetrics();
    public final JoinPlan plan;

    private final JoinSpec spec;
    private final Operation operation;

    private final PairFilters filter;
    private final Selectivities selectivities;
    private final Map<JoinSide, SideOutput> outputs = new EnumMap<>(JoinSide.class);

    /** Plans the join. */
    public JoinDriver(JoinSpec described, Operation operation) {
        spec = described.withEqualitiesAsKeys().open(operation);
        this.operation = operation;

        spec.checkOutput();
        operation.checkCancelled();
        boolean hasLimit = operation.memory.limit() < Long.MAX_VALUE;
        if (hasLimit) {
            operation.memory.reserve(MemoryBound.beforePlanning(spec, operation));
        }
        filter = new PairFilters(operation);
        selectivities = new Selectivities(spec, filter, operation);
        ConditionPlan conditions = ConditionPlan.choose(spec, selectivities, operation);
        plan = new JoinPlan(spec, conditions, side -> conditions.normalizedKey().source(side, spec), true, operation);
        if (hasLimit) {
            operation.memory.reserveAtMost(plan.memoryBound(operation) + MemoryBound.ofUsualResult(spec));
        }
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
        run(new CallbackSink(materializing(consumer), spec.order() != JoinOrder.ANY, operation));
    }

    private Consumer<RowPairs> materializing(Consumer<? super JoinBatch> consumer) {
        SideOutput left = output(JoinSide.LEFT);
        SideOutput right = output(JoinSide.RIGHT);
        @Nullable Materializer[] ofWorker = new Materializer[operation.workers.threads()];
        return pairs -> {
            Materializer own = ofWorker[pairs.worker];
            if (own == null) {
                own = new Materializer(spec.output(), left, right, spec.tuning().batchSize, operation);
                ofWorker[pairs.worker] = own;
            }
            own.deliver(pairs, consumer);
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
        ProbePass first = probe.firstPass(plan.conditions());
        if (!match(plan, first.kind(), true, sink, operation, metrics)) {
            matchInStep(first.hashed(), true, sink);
        }
        for (ProbePass pass = probe.nextNullPass(); pass != null; pass = probe.nextNullPass()) {
            NullPass.Step step = pass.nullStep();
            if (step != null && step.comparesNothing()) {
                step.settleAll(operation);
            } else if (!matchInStep(pass, false, sink)) {
                matchInStep(pass, true, sink);
            }
        }
        emitDeferred(probe.deferredRows(), sink);
        emitDeferred(build.endProbing(), sink);
    }

    /** Passes all partners to {@code kind}. */
    void match(KindStage kind, Sink sink) {
        match(plan, kind, false, sink, operation, metrics);
    }

    /** A further pass is planned as a join of its own, and has an operation of its own so that its memory is free for the next. */
    private boolean matchInStep(ProbePass pass, boolean byExtremes, Sink sink) {
        JoinSide reduced = byExtremes ? ExtremeRows.sideOf(spec) : null;
        JoinMetrics ofStep = new JoinMetrics();
        try (Operation step = operation.nested()) {
            Function<JoinSide, TupleSource> keys = side ->
                    side == reduced ? pass.keysOfExtremes(side, spec.rows(side.other()), step) : pass.keys(side, step);
            JoinPlan stepPlan = new JoinPlan(spec.forStep(), pass.conditions(), keys, false, step);
            return match(stepPlan, pass.kind(), !byExtremes, sink, step, ofStep);
        } finally {
            metrics.addTask(0, 0, ofStep.lookups, ofStep.candidates, ofStep.matches);
        }
    }

    /**
     * Returns whether it has finished.
     *
     * @param mayGiveUp whether to stop at too many candidates, if the extremes would do; the rows that it has settled stay so
     */
    private boolean match(
            JoinPlan plan, KindStage kind, boolean mayGiveUp, Sink sink, Operation operation, JoinMetrics metrics) {
        boolean isBounded =
                mayGiveUp && ExtremeRows.sideOf(spec) != null && operation.memory.available() >= ExtremeRows.MIN_BYTES;
        AtomicLong allowance = new AtomicLong(spec.rows(plan.buildSide()) + (long) Segments.BATCH);
        BooleanSupplier givenUp = () -> isBounded && allowance.get() < 0;
        Supplier<Consumer<RowPairs>> newFilter = filter.of(plan.conditions().filters());
        Function<JoinSide, RowMover> movers =
                side -> plan.output(side).partitionsRows() ? output(side).mover() : RowMover.NONE;
        plan.run(operation, movers, metrics, match -> {
            sink.drain(plan.workers(operation), match.count(), (worker, outlet) -> {
                MatchTasks.Prober prober = match.newProber().get();
                ProbeOperator operator = newOperator(plan, worker);
                Consumer<RowPairs> counter =
                        pairs -> allowance.addAndGet(CANDIDATES_PER_ROW * operator.takeNewLookups() - pairs.size);
                Consumer<Lookups> start =
                        operator.prepare(kind, isBounded ? counter.andThen(newFilter.get()) : newFilter.get());
                return task -> {
                    if (!givenUp.getAsBoolean()) {
                        long begun = System.nanoTime();
                        start.accept(prober.begin(task));
                        long prepared = System.nanoTime();
                        operator.drainTo(outlet, givenUp);
                        operator.report(metrics, prepared - begun, System.nanoTime() - begun);
                    }
                };
            });
            metrics.lapOfTasks(match.preparation());
        });
        return !givenUp.getAsBoolean();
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
                operator.drainTo(outlet, () -> false);
            };
        });
    }

    /** Whether each candidate is a row of the result, so that {@link #countWithoutListing} applies. */
    boolean returnsItsCandidates() {
        return OutputShape.of(spec.kind()) == OutputShape.PAIRS
                && plan.conditions().areExact();
    }

    /** Adds up the sizes of the groups that probe rows find, and the rows that an outer join leaves unmatched. */
    long countWithoutListing() {
        BuildSide build = new BuildSide(spec, plan.buildSide(), false, false, operation);
        ProbeSide probe = new ProbeSide(spec, build, false, selectivities::selectivity, operation);
        LongAdder pairs = new LongAdder();
        plan.run(
                operation,
                _ -> RowMover.NONE,
                metrics,
                match -> operation.workers.parallel(plan.workers(operation), match.count(), () -> {
                    MatchTasks.Prober prober = match.newProber().get();
                    ProbeOperator operator = newOperator(plan, 0);
                    return task -> pairs.add(operator.countCandidates(prober.begin(task), probe.flags, build.flags));
                }));
        Sink unmatched = new CallbackSink(_ -> {}, false, operation);
        emitDeferred(probe.deferredRows(), unmatched);
        emitDeferred(build.endProbing(), unmatched);
        return pairs.sum() + unmatched.rows();
    }

    private ProbeOperator newOperator(JoinPlan plan, int worker) {
        return new ProbeOperator(
                OutputShape.of(spec.kind()),
                plan.buildSide(),
                spec.rows(plan.buildSide().other()),
                spec.tuning().batchSize,
                worker,
                operation);
    }

    private ResultBudget newBudget() {
        return new ResultBudget(spec.inputRows(), () -> RowCounting.forecast(spec, operation.asWorkspace()), operation);
    }
}

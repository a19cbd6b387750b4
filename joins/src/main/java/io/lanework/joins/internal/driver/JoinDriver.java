package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinBatch;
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
import io.lanework.joins.internal.match.RowMover;
import io.lanework.joins.internal.output.Materializer;
import io.lanework.joins.internal.output.ResultColumns;
import io.lanework.joins.internal.output.SideOutput;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.plan.Explanation;
import io.lanework.joins.internal.plan.InequalityPlanner;
import io.lanework.joins.internal.plan.JoinPlan;
import io.lanework.joins.internal.plan.MemoryBound;
import io.lanework.joins.internal.plan.Selectivities;
import io.lanework.joins.internal.rewrite.KeyCodes;
import io.lanework.joins.internal.rewrite.SideReduction;
import io.lanework.joins.internal.sink.CollectedRows;
import io.lanework.joins.internal.sink.ResultBudget;
import io.lanework.joins.internal.sink.ResultSort;
import io.lanework.joins.internal.sink.RowCollector;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.SpecChecks;
import io.lanework.joins.internal.spec.Subset;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a join of whole columns, from its plan to its last row. The algorithm cuts each pass into tasks, and each worker runs
 * those on a {@link ProbeOperator} of its own.
 */
public final class JoinDriver {
    /** Enough tasks of deferred rows for the workers to finish together. */
    private static final int TASKS_PER_WORKER = 4;

    /** So many candidates for each probe row cost about as much as starting over in a way that avoids them. */
    private static final int CANDIDATES_PER_ROW = 6;

    public final JoinMetrics metrics;
    public final JoinPlan plan;

    private final JoinSpec spec;
    private final Operation operation;

    private final PairFilters filter;
    private final Selectivities selectivities;

    /** As they were before the plan had its say. They suit any rows and any algorithm. */
    private final ConditionPlan conditions;

    private final Map<JoinSide, SideOutput> outputs = new EnumMap<>(JoinSide.class);

    /** Opens the caller's columns, and plans the cheapest join that gives the same rows. */
    public static JoinDriver of(JoinSpec described, Operation operation) {
        JoinMetrics metrics = new JoinMetrics();
        JoinSpec spec = described.withEqualitiesAsKeys().open(operation);
        SpecChecks.checkWhole(spec);
        operation.checkCancelled();
        if (operation.memory.limit() < Long.MAX_VALUE) {
            operation.memory.reserve(MemoryBound.beforePlanning(spec, operation));
        }
        return new JoinDriver(SideReduction.apply(KeyCodes.apply(spec, operation), operation), metrics, operation);
    }

    /** Plans a join of opened columns as it is. */
    JoinDriver(JoinSpec spec, JoinMetrics metrics, Operation operation) {
        this.spec = spec;
        this.metrics = metrics;
        this.operation = operation;
        filter = new PairFilters(spec, operation);
        selectivities = new Selectivities(spec, filter, operation);
        conditions = ConditionPlan.choose(spec, selectivities, operation);
        plan = new JoinPlan(
                spec,
                conditions,
                selectivities,
                side -> conditions.normalizedKey().source(side, spec),
                spec::takingPart,
                true,
                operation);
        if (operation.memory.limit() < Long.MAX_VALUE) {
            operation.memory.reserveAtMost(MemoryBound.of(plan, operation) + MemoryBound.ofUsualResult(spec));
        }
        metrics.algorithm = plan.algorithm();
        metrics.buildSide = plan.buildSide;
        metrics.lap(JoinPhase.PLAN);
    }

    public String explain() {
        return Explanation.of(plan, selectivities, operation);
    }

    public CollectedRows collect() {
        RowCollector collector = newCollector();
        run(collector, false);
        CollectedRows rows = collector.finish(
                spec.output,
                (side, payloads, memory) -> plan.output(side).keepsRowIds()
                        ? ResultColumns.byRowIds(plan.output(side).columns(), payloads, memory, operation)
                        : ResultColumns.byPayloads(output(side), payloads, memory, operation));
        metrics.lap(JoinPhase.FINISH);
        return rows;
    }

    /** Hands the output to {@code consumer}, a batch at a time. */
    public void deliver(Consumer<? super JoinBatch> consumer) {
        run(materializing(consumer), spec.order != JoinOrder.ANY);
    }

    private Consumer<RowPairs> materializing(Consumer<? super JoinBatch> consumer) {
        SideOutput left = output(JoinSide.LEFT);
        SideOutput right = output(JoinSide.RIGHT);
        @Nullable Materializer[] ofWorker = new Materializer[operation.workers.threads()];
        return pairs -> {
            Materializer own = ofWorker[pairs.worker];
            if (own == null) {
                own = new Materializer(spec, spec.tuning.batchSize, operation);
                own.use(JoinSide.LEFT, left, spec.output.of(JoinSide.LEFT), operation);
                own.use(JoinSide.RIGHT, right, spec.output.of(JoinSide.RIGHT), operation);
                ofWorker[pairs.worker] = own;
            }
            own.deliver(pairs, consumer);
        };
    }

    private SideOutput output(JoinSide side) {
        return outputs.computeIfAbsent(side, _ -> SideOutput.prepare(plan.output(side), operation));
    }

    /** Runs the whole join, in the order that was asked for. */
    private void run(Consumer<RowPairs> consumer, boolean inTurn) {
        for (JoinSide side : JoinSide.values()) {
            if (spec.restoresIds(side)) {
                Subset subset = Objects.requireNonNull(spec.subsets.get(side));
                Consumer<RowPairs> restore = pairs -> subset.restore(pairs.on(side), pairs.size);
                consumer = restore.andThen(consumer);
            }
        }
        Sink sink = new Sink(consumer, inTurn, operation);
        if (plan.needsSorting()) {
            try (ResultSort sort = new ResultSort(spec, newBudget(), operation)) {
                emit(sort.sink, false);
                sort.drainTo(sink);
            }
        } else {
            emit(sink, false);
        }
        metrics.rows = sink.rows();
        metrics.peakBytes = operation.memory.meter().peakBytes();
        metrics.spilledBytes = operation.memory.meter().spilledBytes();
        metrics.lap(JoinPhase.FINISH);
    }

    /** Returns whether it has finished. If it {@code mayGiveUp}, it does so at too many candidates. */
    boolean emit(Sink sink, boolean mayGiveUp) {
        if (plan.completesProbeRows()) {
            return match(plan, KindStage.leftAtOnce(spec.restrictions(JoinSide.LEFT)), false, sink, operation, metrics);
        }
        boolean emitsAtOnce = plan.emitsAtOnce();
        BuildSide build = new BuildSide(spec, plan.buildSide, false, emitsAtOnce, operation);
        ProbeSide probe = new ProbeSide(spec, build, emitsAtOnce, selectivities::selectivity, operation);
        if (!match(
                plan,
                probe.firstPass(plan.conditions).kind(),
                mayGiveUp || mayStartOver(plan, operation),
                sink,
                operation,
                metrics)) {
            if (mayGiveUp) {
                return false;
            }
            matchInStep(probe.firstPass(conditions), true, sink);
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
        return true;
    }

    private boolean mayStartOver(JoinPlan tried, Operation step) {
        return tried.algorithm() != JoinAlgorithm.INEQUALITY && InequalityPlanner.mayTakeOver(spec, step);
    }

    /** Passes all partners to {@code kind}. */
    void match(KindStage kind) {
        match(plan, kind, false, Sink.discarding(operation), operation, metrics);
    }

    /** A further pass is planned as a join of its own, and has an operation of its own so that its memory is free for the next. */
    private boolean matchInStep(ProbePass pass, boolean byInequalities, Sink sink) {
        JoinSpec ofPass = spec.forStep();
        if (byInequalities) {
            ofPass.algorithm = JoinAlgorithm.INEQUALITY;
            ofPass.tuning.buildSide = null;
        }
        JoinMetrics ofStep = new JoinMetrics();
        try (Operation step = operation.nested()) {
            JoinPlan stepPlan = new JoinPlan(
                    ofPass,
                    pass.conditions(),
                    selectivities,
                    side -> pass.keys(side, step),
                    side -> pass.takingPart(side, step),
                    false,
                    step);
            return match(stepPlan, pass.kind(), mayStartOver(stepPlan, step), sink, step, ofStep);
        } finally {
            metrics.addTask(0, 0, ofStep.lookups, ofStep.candidates, ofStep.matches);
        }
    }

    /**
     * Returns whether it has finished.
     *
     * @param mayGiveUp whether to stop at too many candidates; the rows that it has settled stay so
     */
    private boolean match(
            JoinPlan plan, KindStage kind, boolean mayGiveUp, Sink sink, Operation operation, JoinMetrics metrics) {

        AtomicLong allowance = new AtomicLong(spec.rows(plan.buildSide) + (long) Segments.BATCH);
        BooleanSupplier givenUp = () -> allowance.get() < 0;

        Function<JoinSide, RowMover> movers =
                side -> plan.output(side).partitionsRows() ? output(side).mover() : RowMover.NONE;
        plan.run(operation, movers, metrics, match -> {
            sink.drain(plan.workers(operation), match.count(), worker -> {
                IntFunction<Lookups> prober = match.newProber().get();
                ProbeOperator operator = newOperator(plan, worker);
                Consumer<RowPairs> counter = pairs -> allowance.accumulateAndGet(
                        CANDIDATES_PER_ROW * operator.takeNewLookups() - pairs.size, JoinDriver::topUp);
                Consumer<RowPairs> filters = filter.of(plan.conditions.filters());
                Consumer<Lookups> start = operator.prepare(kind, mayGiveUp ? counter.andThen(filters) : filters);
                return (task, outlet) -> {
                    if (!givenUp.getAsBoolean()) {
                        long begun = System.nanoTime();
                        start.accept(prober.apply(task));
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

    /** An allowance that has run out stays so, since a worker may have dropped rows by then. */
    private static long topUp(long allowance, long change) {
        return allowance < 0 ? allowance : allowance + change;
    }

    /** Emits the rows in ascending order. */
    private void emitDeferred(@Nullable DeferredRows deferred, Sink sink) {
        if (deferred == null) {
            return;
        }
        int rows = deferred.flags().rows();
        int workers = operation.workers.countFor(rows);
        int tasks = workers == 1 ? 1 : TASKS_PER_WORKER * workers;
        sink.drain(workers, tasks, worker -> {
            ProbeOperator operator = newOperator(plan, worker);
            return (task, outlet) -> {
                operator.startDeferred(
                        deferred,
                        new AtomicLong(Workers.chunkStart(rows, tasks, task)),
                        Workers.chunkStart(rows, tasks, task + 1));
                operator.drainTo(outlet, () -> false);
            };
        });
    }

    private ProbeOperator newOperator(JoinPlan plan, int worker) {
        return new ProbeOperator(
                plan.buildSide, spec.rows(plan.buildSide.other()), spec.tuning.batchSize, worker, operation);
    }

    private RowCollector newCollector() {
        return new RowCollector(OutputShape.of(spec.kind), newBudget(), operation);
    }

    private ResultBudget newBudget() {
        return new ResultBudget(
                spec.inputRows(),
                () -> spec.residuals().isEmpty() || plan.counter() != null
                        ? RowCounting.forecast(spec, operation.asWorkspace())
                        : 0,
                operation);
    }
}

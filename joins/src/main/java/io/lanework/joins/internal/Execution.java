package io.lanework.joins.internal;

import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.filter.Filter;
import io.lanework.joins.internal.flow.Marks;
import io.lanework.joins.internal.flow.Shape;
import io.lanework.joins.internal.flow.Tally;
import io.lanework.joins.internal.keys.Word;
import io.lanework.joins.internal.kind.Kind;
import io.lanework.joins.internal.kind.Leftover;
import io.lanework.joins.internal.kind.NullPass;
import io.lanework.joins.internal.plan.Estimates;
import io.lanework.joins.internal.plan.Explanation;
import io.lanework.joins.internal.plan.Plan;
import io.lanework.joins.internal.plan.Predicates;
import io.lanework.joins.internal.sink.Budget;
import io.lanework.joins.internal.sink.Collected;
import io.lanework.joins.internal.sink.Collector;
import io.lanework.joins.internal.sink.Delivery;
import io.lanework.joins.internal.sink.Ordering;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.joins.internal.spec.Key;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;

/** One run of a join, from its plan to its last row. */
public final class Execution {
    private final Spec spec;
    private final Operation operation;
    private final Tally tally;
    private final Filter filter;
    private final Estimates estimates;
    private final Plan plan;

    Execution(Spec spec, Operation operation, Tally tally) {
        this.spec = spec;
        this.operation = operation;
        this.tally = tally;
        spec.checkReadable(operation);
        operation.checkCancelled();
        filter = new Filter(operation);
        estimates = new Estimates(spec, filter, operation);
        Predicates predicates = Predicates.choose(spec, estimates, operation);
        plan = new Plan(spec, predicates, side -> predicates.word().source(side, spec), operation);
        tally.planned(plan.algorithm(), plan.buildSide());
    }

    public static String explain(Spec spec, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            Execution execution = new Execution(spec, operation, new Tally());
            return Explanation.of(execution.plan, execution.estimates, operation);
        }
    }

    public static long memoryBound(Spec spec, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            return new Execution(spec, operation, new Tally()).plan.memoryBound(operation);
        }
    }

    public static void stream(Spec spec, Workspace workspace, Consumer<? super JoinBatch> consumer, Tally tally) {
        try (Operation operation = Operation.begin(workspace)) {
            new Execution(spec, operation, tally)
                    .into(new Delivery(consumer, spec.order() != JoinOrder.ANY, operation));
            tally.finished(operation.meter());
        }
    }

    public static Collected collect(Spec spec, Workspace workspace, Tally tally) {
        try (Operation operation = Operation.begin(workspace)) {
            Execution execution = new Execution(spec, operation, tally);
            Collector collector = new Collector(Shape.of(spec.kind()), execution.newBudget(), operation);
            execution.into(collector);
            Collected rows = collector.finish();
            tally.finished(operation.meter());
            return rows;
        }
    }

    /** Runs the whole join, in the order that was asked for. */
    void into(Sink sink) {
        if (plan.needsSorting()) {
            Budget budget = newBudget();
            Collector unsorted = new Collector(Shape.of(spec.kind()), budget, operation);
            emit(unsorted);
            new Ordering(spec, operation).sort(unsorted, budget, sink);
        } else {
            emit(sink);
        }
        tally.addRows(sink.rows());
    }

    private void emit(Sink sink) {
        Kind kind = Kind.of(
                spec.kind(),
                plan.findsEachRowOnce() && spec.order() == JoinOrder.ANY,
                side -> Marks.allocate(side, spec.rows(side), operation));
        pipeline().run(kind, sink);
        Marks marks = kind.settled();
        if (marks != null && NullPass.isNeeded(spec)) {
            new NullPass(spec, marks, this::semiJoin, operation).run();
        }
        for (Leftover leftover : kind.leftovers()) {
            leftover.emit(Shape.of(spec.kind()), spec.tuning().batchSize, sink, operation);
        }
    }

    /** One step of the null pass. It has an operation of its own, so that its memory is free for the next. */
    private void semiJoin(List<Key> keys, MemorySegment leftRows, MemorySegment rightRows, Kind kind) {
        try (Operation step = operation.nested()) {
            Word word = Word.hashOf(keys);
            Plan stepPlan = new Plan(
                    spec.forStep(),
                    Predicates.around(word, keys, spec, estimates::selectivity, "a step"),
                    side -> word.source(side, spec, side == JoinSide.LEFT ? leftRows : rightRows),
                    step);
            new Pipeline(stepPlan, filter, spec.tuning().batchSize, step, new Tally()).run(kind);
        }
    }

    Pipeline pipeline() {
        return new Pipeline(plan, filter, spec.tuning().batchSize, operation, tally);
    }

    private Budget newBudget() {
        return new Budget(spec.inputRows(), () -> Counting.forecast(spec, operation.asWorkspace()), operation);
    }
}

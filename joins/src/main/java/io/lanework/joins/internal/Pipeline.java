package io.lanework.joins.internal;

import io.lanework.joins.internal.filter.PairFilters;
import io.lanework.joins.internal.flow.JoinMetrics;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.match.CandidateCursor;
import io.lanework.joins.internal.match.MatchRounds;
import io.lanework.joins.internal.match.MatchTasks;
import io.lanework.joins.internal.plan.JoinPlan;
import io.lanework.joins.internal.sink.CallbackSink;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.kernels.internal.work.Operation;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The match, filter and kind stages of one plan, joined up on each worker. */
record Pipeline(JoinPlan plan, PairFilters filter, int batchSize, Operation operation, JoinMetrics metrics) {
    /** Passes all partners to {@code kind}, which is left to be finished. */
    void run(KindStage kind, Sink sink) {
        Supplier<Consumer<RowPairs>> tests = filter.of(plan.predicates().filters());
        forEachMatch(match -> {
            sink.drain(plan.workers(operation), match.tasks(), outlet -> {
                MatchTasks.Prober prober = match.newProber();
                CandidateCursor cursor = new CandidateCursor(plan.buildSide(), batchSize);
                Consumer<RowPairs> test = tests.get();
                Consumer<RowPairs> partners = kind.newWorker(outlet);
                return task -> {
                    long start = System.nanoTime();
                    cursor.begin(prober.begin(task), kind.settled());
                    drain(cursor, test, partners, start);
                };
            });
            metrics.lapOfTasks(match.preparation());
        });
    }

    private void forEachMatch(Consumer<MatchTasks> consumer) {
        plan.announce(operation);
        new MatchRounds(operation, metrics, consumer).nested(plan::run);
    }

    /** For a kind that emits nothing while it matches. */
    void run(KindStage kind) {
        run(kind, new CallbackSink(batch -> {}, false, operation));
    }

    private void drain(CandidateCursor cursor, Consumer<RowPairs> test, Consumer<RowPairs> partners, long start) {
        long prepared = System.nanoTime();
        long candidates = 0;
        long matches = 0;
        for (RowPairs pairs = cursor.next(); pairs != null; pairs = cursor.next()) {
            operation.checkCancelled();
            candidates += pairs.size;
            test.accept(pairs);
            matches += pairs.size;
            partners.accept(pairs);
        }
        metrics.addTask(prepared - start, System.nanoTime() - start, cursor.lookedUp(), candidates, matches);
    }

    /** Counts the candidates without listing them. */
    long countCandidates() {
        LongAdder total = new LongAdder();
        forEachMatch(match -> operation.parallel(plan.workers(operation), match.tasks(), () -> {
            MatchTasks.Prober prober = match.newProber();
            CandidateCursor cursor = new CandidateCursor(plan.buildSide(), batchSize);
            return task -> {
                cursor.begin(prober.begin(task), null);
                for (long count = cursor.countNext(); count >= 0; count = cursor.countNext()) {
                    operation.checkCancelled();
                    total.add(count);
                }
            };
        }));
        return total.sum();
    }
}

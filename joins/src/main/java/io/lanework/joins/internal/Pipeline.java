package io.lanework.joins.internal;

import io.lanework.joins.internal.filter.Filter;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.flow.Tally;
import io.lanework.joins.internal.kind.Kind;
import io.lanework.joins.internal.match.Cursor;
import io.lanework.joins.internal.match.Match;
import io.lanework.joins.internal.match.Rounds;
import io.lanework.joins.internal.plan.Plan;
import io.lanework.joins.internal.sink.Delivery;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.kernels.internal.work.Operation;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The match, filter and kind stages of one plan, joined up on each worker. */
record Pipeline(Plan plan, Filter filter, int batchSize, Operation operation, Tally tally) {
    /** Passes all partners to {@code kind}, which is left to be finished. */
    void run(Kind kind, Sink sink) {
        Supplier<Consumer<Pairs>> tests = filter.of(plan.predicates().filters());
        forEachMatch(match -> {
            sink.drain(plan.workers(operation), match.tasks(), outlet -> {
                Match.Prober prober = match.newProber();
                Cursor cursor = new Cursor(plan.buildSide(), batchSize);
                Consumer<Pairs> test = tests.get();
                Consumer<Pairs> partners = kind.newWorker(outlet);
                return task -> {
                    long start = System.nanoTime();
                    cursor.begin(prober.begin(task), kind.settled());
                    drain(cursor, test, partners, start);
                };
            });
            tally.lapOfTasks(match.preparation());
        });
    }

    private void forEachMatch(Consumer<Match> consumer) {
        plan.announce(operation);
        new Rounds(operation, tally, consumer).nested(plan::run);
    }

    /** For a kind that emits nothing while it matches. */
    void run(Kind kind) {
        run(kind, new Delivery(batch -> {}, false, operation));
    }

    private void drain(Cursor cursor, Consumer<Pairs> test, Consumer<Pairs> partners, long start) {
        long prepared = System.nanoTime();
        long candidates = 0;
        long matches = 0;
        for (Pairs pairs = cursor.next(); pairs != null; pairs = cursor.next()) {
            operation.checkCancelled();
            candidates += pairs.size;
            test.accept(pairs);
            matches += pairs.size;
            partners.accept(pairs);
        }
        tally.addTask(prepared - start, System.nanoTime() - start, cursor.lookedUp(), candidates, matches);
    }

    /** Counts the candidates without listing them. */
    long countCandidates() {
        LongAdder total = new LongAdder();
        forEachMatch(match -> operation.parallel(plan.workers(operation), match.tasks(), () -> {
            Match.Prober prober = match.newProber();
            Cursor cursor = new Cursor(plan.buildSide(), batchSize);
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

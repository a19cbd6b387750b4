package io.lanework.joins.internal;

import io.lanework.joins.internal.filter.Filter;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.flow.Tally;
import io.lanework.joins.internal.kind.Kind;
import io.lanework.joins.internal.match.Cursor;
import io.lanework.joins.internal.match.Match;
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
        Match match = plan.start(operation, tally);
        if (match == null) {
            return;
        }
        Supplier<Consumer<Pairs>> tests = filter.of(plan.predicates().filters());
        sink.drain(plan.workers(operation), match.tasks(), outlet -> {
            Cursor cursor = new Cursor(match, plan.buildSide(), kind.settled(), batchSize);
            Consumer<Pairs> test = tests.get();
            Consumer<Pairs> partners = kind.newWorker(outlet);
            return task -> runTask(task, cursor, test, partners);
        });
        tally.lapOfTasks(match.preparation());
    }

    /** For a kind that emits nothing while it matches. */
    void run(Kind kind) {
        run(kind, new Delivery(batch -> {}, false, operation));
    }

    private void runTask(int task, Cursor cursor, Consumer<Pairs> test, Consumer<Pairs> partners) {
        long start = System.nanoTime();
        cursor.begin(task);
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
        tally.addTask(prepared - start, System.nanoTime() - start, candidates, matches);
    }

    /** Counts the candidates without listing them. */
    long countCandidates() {
        Match match = plan.start(operation, tally);
        if (match == null) {
            return 0;
        }
        LongAdder total = new LongAdder();
        operation.parallel(plan.workers(operation), match.tasks(), () -> {
            Cursor cursor = new Cursor(match, plan.buildSide(), null, batchSize);
            return task -> {
                cursor.begin(task);
                for (long count = cursor.countNext(); count >= 0; count = cursor.countNext()) {
                    operation.checkCancelled();
                    total.add(count);
                }
            };
        });
        return total.sum();
    }
}

package io.lanework.joins.internal.match;

import io.lanework.joins.JoinPhase;
import io.lanework.kernels.internal.exec.Operation;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * The probe phase of an algorithm, cut into tasks that any worker may take.
 *
 * @param preparation the phase that preparing a task belongs to
 * @param newProber called once by each worker, for what prepares its tasks. Their lookups are good until the next.
 */
public record MatchTasks(int count, JoinPhase preparation, Supplier<IntFunction<Lookups>> newProber) {
    /** Enough for the workers to finish together. */
    private static final int MORSELS_PER_WORKER = 32;

    /** Each task is a morsel of consecutive probe rows. */
    public static MatchTasks ofMorsels(int rows, int workers, Supplier<Morsels> newProber) {
        int morsel = Math.max(1, Math.ceilDiv(rows, workers == 1 ? 1 : MORSELS_PER_WORKER * workers));
        return new MatchTasks(Math.ceilDiv(rows, morsel), JoinPhase.MATCH, () -> {
            Morsels prober = newProber.get();
            return task -> prober.start(task * morsel, (int) Math.min((task + 1L) * morsel, rows));
        });
    }

    /** Runs the lookups of a side with so many rows, for a caller that wants their hits and no pairs. Several workers may call it at once. */
    public void forEachHits(int rows, Operation operation, Consumer<LookupResults> action) {
        operation.workers.parallel(operation.workers.threads(), count, () -> {
            IntFunction<Lookups> prober = newProber.get();
            LookupResults hits = new LookupResults(rows);
            return task -> {
                for (Lookups lookups = prober.apply(task); lookups.next(hits); operation.checkCancelled()) {
                    action.accept(hits);
                }
            };
        });
    }
}

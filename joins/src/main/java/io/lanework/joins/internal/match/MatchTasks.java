package io.lanework.joins.internal.match;

import io.lanework.joins.JoinPhase;
import java.util.function.Supplier;

/**
 * The probe phase of an algorithm, cut into tasks that any worker may take.
 *
 * @param preparation the phase that {@link Prober#begin} belongs to
 * @param newProber called once by each worker
 */
public record MatchTasks(int count, JoinPhase preparation, Supplier<Prober> newProber) {
    /** Looks up the probe rows of one task after another. */
    public interface Prober {
        /** Prepares a task. What it returns is good until the next call. */
        Lookups begin(int task);
    }
}

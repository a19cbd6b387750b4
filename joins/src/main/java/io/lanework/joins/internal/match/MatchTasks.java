package io.lanework.joins.internal.match;

import io.lanework.joins.JoinPhase;

/** An algorithm, ready to look up the probe rows in tasks that any worker may take. */
public interface MatchTasks {
    int tasks();

    /** Returns a prober for one worker. */
    Prober newProber();

    /** The phase that {@link Prober#begin} belongs to. */
    JoinPhase preparation();

    /** Looks up the probe rows of one task after another. */
    interface Prober {
        /** Prepares a task. What it returns is good until the next call. */
        Lookups begin(int task);
    }
}

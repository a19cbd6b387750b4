package io.lanework.joins.internal.match;

import io.lanework.joins.JoinPhase;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * The probe phase of an algorithm, cut into tasks that any worker may take.
 *
 * @param preparation the phase that preparing a task belongs to
 * @param newProber called once by each worker, for what prepares its tasks. Their lookups are good until the next.
 */
public record MatchTasks(int count, JoinPhase preparation, Supplier<IntFunction<Lookups>> newProber) {}

package io.lanework.bench.joins;

import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinStatistics;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The milliseconds of each {@link JoinPhase} in an iteration's last join, and its scratch memory. JMH prints their sums. */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
public class JoinCounters {
    public double plan;
    public double partition;
    public double build;
    public double sort;
    public double match;
    public double finish;
    public double peakBytes;

    void read(@Nullable JoinStatistics run) {
        if (run != null) {
            plan = millis(run, JoinPhase.PLAN);
            partition = millis(run, JoinPhase.PARTITION);
            build = millis(run, JoinPhase.BUILD);
            sort = millis(run, JoinPhase.SORT);
            match = millis(run, JoinPhase.MATCH);
            finish = millis(run, JoinPhase.FINISH);
            peakBytes = (double) run.peakBytes();
        }
    }

    private static double millis(JoinStatistics run, JoinPhase phase) {
        return run.time(phase).toNanos() / 1e6;
    }
}

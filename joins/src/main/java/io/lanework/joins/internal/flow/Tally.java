package io.lanework.joins.internal.flow;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinPhase;
import java.util.EnumMap;
import java.util.Map;

/** The stopwatch and the counters of one run. Only the calling thread takes laps; any worker may count. */
public final class Tally {
    private final Map<JoinPhase, Long> nanos = new EnumMap<>(JoinPhase.class);
    private long lapStart = System.nanoTime();
    private JoinAlgorithm algorithm = JoinAlgorithm.AUTO;
    private long candidates;
    private long matches;
    private long rows;
    private long preparingNanos;
    private long workingNanos;

    public void planned(JoinAlgorithm chosen) {
        algorithm = chosen;
        lap(JoinPhase.PLAN);
    }

    /** Books the time since the last lap. */
    public void lap(JoinPhase phase) {
        long now = System.nanoTime();
        nanos.put(phase, nanos(phase) + now - lapStart);
        lapStart = now;
    }

    /** Books the time of all match tasks, giving {@code preparation} its share. */
    public synchronized void lapOfTasks(JoinPhase preparation) {
        long share = (long) ((System.nanoTime() - lapStart) * (preparingNanos / (workingNanos + 1.0)));
        nanos.put(preparation, nanos(preparation) + share);
        lapStart += share;
        lap(JoinPhase.MATCH);
    }

    public synchronized void addTask(long preparing, long working, long proposed, long passed) {
        preparingNanos += preparing;
        workingNanos += working;
        candidates += proposed;
        matches += passed;
    }

    public synchronized void addRows(long count) {
        rows += count;
    }

    public JoinAlgorithm algorithm() {
        return algorithm;
    }

    public long nanos(JoinPhase phase) {
        return nanos.getOrDefault(phase, 0L);
    }

    public synchronized long candidates() {
        return candidates;
    }

    public synchronized long matches() {
        return matches;
    }

    public synchronized long rows() {
        return rows;
    }
}

package io.lanework.joins.internal.flow;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinSide;
import java.util.EnumMap;
import java.util.Map;

/** The phase times and the row counts of one run of a join. Only the calling thread takes laps; any worker may count. */
public final class JoinMetrics {
    public JoinAlgorithm algorithm = JoinAlgorithm.AUTO;
    public JoinSide buildSide = JoinSide.RIGHT;
    public long buildRows;
    public long lookups;
    public long candidates;
    public long matches;
    public long rows;
    public long peakBytes;
    public long spilledBytes;

    private final Map<JoinPhase, Long> nanos = new EnumMap<>(JoinPhase.class);
    private long lapStart = System.nanoTime();
    private long preparingNanos;
    private long workingNanos;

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
        preparingNanos = workingNanos = 0;
        lap(JoinPhase.MATCH);
    }

    public synchronized void addTask(long preparing, long working, long lookedUp, long proposed, long passed) {
        preparingNanos += preparing;
        workingNanos += working;
        lookups += lookedUp;
        candidates += proposed;
        matches += passed;
    }

    public long nanos(JoinPhase phase) {
        return nanos.getOrDefault(phase, 0L);
    }
}

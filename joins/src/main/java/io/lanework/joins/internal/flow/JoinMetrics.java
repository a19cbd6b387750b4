package io.lanework.joins.internal.flow;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.internal.work.MemoryMeter;
import java.util.EnumMap;
import java.util.Map;

/** The stopwatch and the counters of one run. Only the calling thread takes laps; any worker may count. */
public final class JoinMetrics {
    private final Map<JoinPhase, Long> nanos = new EnumMap<>(JoinPhase.class);
    private long lapStart = System.nanoTime();
    private JoinAlgorithm algorithm = JoinAlgorithm.AUTO;
    private JoinSide buildSide = JoinSide.RIGHT;
    private long buildRows;
    private long lookups;
    private long peakBytes;
    private long spilledBytes;
    private long candidates;
    private long matches;
    private long rows;
    private long preparingNanos;
    private long workingNanos;

    public void planned(JoinAlgorithm chosen, JoinSide built) {
        buildSide = built;
        algorithm = chosen;
        lap(JoinPhase.PLAN);
    }

    public void built(int count) {
        buildRows = count;
    }

    public void finished(MemoryMeter meter) {
        peakBytes = meter.peakBytes();
        spilledBytes = meter.spilledBytes();
        lap(JoinPhase.FINISH);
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

    public synchronized void addRows(long count) {
        rows += count;
    }

    public JoinAlgorithm algorithm() {
        return algorithm;
    }

    public long nanos(JoinPhase phase) {
        return nanos.getOrDefault(phase, 0L);
    }

    public JoinSide buildSide() {
        return buildSide;
    }

    public long buildRows() {
        return buildRows;
    }

    public long peakBytes() {
        return peakBytes;
    }

    public long spilledBytes() {
        return spilledBytes;
    }

    public synchronized long lookups() {
        return lookups;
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

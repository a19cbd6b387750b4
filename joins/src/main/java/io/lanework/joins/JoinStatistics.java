package io.lanework.joins;

import io.lanework.joins.internal.flow.JoinMetrics;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.StringJoiner;

/** What one run of a join did. */
public final class JoinStatistics {
    private final JoinMetrics metrics;

    JoinStatistics(JoinMetrics metrics) {
        this.metrics = metrics;
    }

    /** {@return the algorithm that ran, never {@code AUTO}} */
    public JoinAlgorithm algorithm() {
        return metrics.algorithm;
    }

    /**
     * {@return the elapsed time of a phase, or zero if there was none} Where workers alternate between two phases, their
     * elapsed time is divided as their own time was.
     */
    public Duration time(JoinPhase phase) {
        return Duration.ofNanos(metrics.nanos(phase));
    }

    /** {@return the sum of all phases} */
    public Duration totalTime() {
        return Duration.ofNanos(
                Arrays.stream(JoinPhase.values()).mapToLong(metrics::nanos).sum());
    }

    /** {@return the side that went into the tables, or that a merge join looked rows up in} */
    public JoinSide buildSide() {
        return metrics.buildSide;
    }

    /** {@return the build rows that the algorithm took in} Nulls and duplicates that were dropped before it do not count. */
    public long buildRows() {
        return metrics.buildRows;
    }

    /**
     * {@return the probe rows that were looked up} Nulls, rows that a Bloom filter dropped and rows whose partition has no build
     * row do not count. A row counts once for each block of a hot key that had to be joined in blocks.
     */
    public long lookups() {
        return metrics.lookups;
    }

    /** {@return the pairs of rows that the algorithm proposed} One-sided kinds skip those that cannot matter. */
    public long candidates() {
        return metrics.candidates;
    }

    /** {@return the candidates that passed the remaining keys and the residuals} */
    public long matches() {
        return metrics.matches;
    }

    /** {@return the rows that the join returned} */
    public long rows() {
        return metrics.rows;
    }

    /** {@return the most scratch memory that this run used at once, whatever else its workspace held} */
    public long peakBytes() {
        return metrics.peakBytes;
    }

    /** {@return the bytes written to the spill directory} */
    public long spilledBytes() {
        return metrics.spilledBytes;
    }

    @Override
    public String toString() {
        StringJoiner phases = new StringJoiner(", ", " (", ")");
        for (JoinPhase phase : JoinPhase.values()) {
            if (metrics.nanos(phase) > 0) {
                phases.add(String.format(
                        Locale.ROOT, "%s %.2f", phase.name().toLowerCase(Locale.ROOT), metrics.nanos(phase) / 1e6));
            }
        }
        return String.format(
                Locale.ROOT,
                "%s: %,d build rows, %,d lookups, %,d candidates, %,d matches, %,d rows in %.2f ms%s; %,d bytes at peak, %,d spilled",
                algorithm(),
                buildRows(),
                lookups(),
                candidates(),
                matches(),
                rows(),
                totalTime().toNanos() / 1e6,
                phases,
                peakBytes(),
                spilledBytes());
    }
}

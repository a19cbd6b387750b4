package io.lanework.joins;

import io.lanework.joins.internal.flow.Tally;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.StringJoiner;

/** What one run of a join did. */
public final class JoinStatistics {
    private final Tally tally;

    JoinStatistics(Tally tally) {
        this.tally = tally;
    }

    /** {@return the algorithm that ran, never {@code AUTO}} */
    public JoinAlgorithm algorithm() {
        return tally.algorithm();
    }

    /**
     * {@return the elapsed time of a phase, or zero if there was none} Where workers alternate between two phases, their
     * elapsed time is divided as their own time was.
     */
    public Duration time(JoinPhase phase) {
        return Duration.ofNanos(tally.nanos(phase));
    }

    /** {@return the sum of all phases} */
    public Duration totalTime() {
        return Duration.ofNanos(
                Arrays.stream(JoinPhase.values()).mapToLong(tally::nanos).sum());
    }

    /** {@return the pairs of rows that the algorithm proposed} One-sided kinds skip those that cannot matter. */
    public long candidates() {
        return tally.candidates();
    }

    /** {@return the candidates that passed the remaining keys and the residuals} */
    public long matches() {
        return tally.matches();
    }

    /** {@return the rows that the join returned} */
    public long rows() {
        return tally.rows();
    }

    @Override
    public String toString() {
        StringJoiner phases = new StringJoiner(", ", " (", ")");
        for (JoinPhase phase : JoinPhase.values()) {
            if (tally.nanos(phase) > 0) {
                phases.add(String.format(
                        Locale.ROOT, "%s %.2f", phase.name().toLowerCase(Locale.ROOT), tally.nanos(phase) / 1e6));
            }
        }
        return String.format(
                Locale.ROOT,
                "%s: %,d candidates, %,d matches, %,d rows in %.2f ms%s",
                algorithm(),
                candidates(),
                matches(),
                rows(),
                totalTime().toNanos() / 1e6,
                phases);
    }
}

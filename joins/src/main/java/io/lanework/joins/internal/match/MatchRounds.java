package io.lanework.joins.internal.match;

import io.lanework.joins.internal.flow.JoinMetrics;
import io.lanework.kernels.internal.exec.Operation;
import java.util.function.Consumer;

/**
 * Runs the probe phases of an algorithm. Most have one; a join that splits partitions again, or works in blocks, has a
 * round for each.
 *
 * @param operation holds the memory of a round
 */
public record MatchRounds(Operation operation, JoinMetrics metrics, Consumer<MatchTasks> probe) {
    /** Runs all tasks of a match. */
    public void run(MatchTasks match) {
        probe.accept(match);
    }

    /** Takes some steps, and then frees their memory. */
    public void nested(Consumer<MatchRounds> steps) {
        try (Operation step = operation.nested()) {
            steps.accept(new MatchRounds(step, metrics, probe));
        }
    }
}

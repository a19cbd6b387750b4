package io.lanework.joins.internal.match;

import io.lanework.joins.internal.flow.Tally;
import io.lanework.kernels.internal.work.Operation;
import java.util.function.Consumer;

/**
 * Where an algorithm hands in its matches. Most have one; a join that splits partitions again, or works in blocks, has a
 * round for each.
 *
 * @param operation holds the memory of a round
 */
public record Rounds(Operation operation, Tally tally, Consumer<Match> pipeline) {
    /** Runs all tasks of a match. */
    void run(Match match) {
        pipeline.accept(match);
    }

    /** Takes some steps, and then frees their memory. */
    public void nested(Consumer<Rounds> steps) {
        try (Operation step = operation.nested()) {
            steps.accept(new Rounds(step, tally, pipeline));
        }
    }
}

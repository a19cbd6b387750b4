package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.Marks;
import io.lanework.joins.internal.flow.Pairs;
import java.util.function.Consumer;

/** Takes pairs that only a null keeps from being partners. */
public record Undecided(Marks settled) implements Kind {
    @Override
    public Consumer<Pairs> newWorker(Consumer<Pairs> outlet) {
        return pairs -> settled.settle(pairs, Marks.UNKNOWN);
    }
}

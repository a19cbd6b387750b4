package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.RowPairs;
import java.util.function.Consumer;

/** Takes pairs that only a null keeps from being partners. */
public record UnknownMarker(MatchFlags settled) implements KindStage {
    @Override
    public Consumer<RowPairs> newWorker(Consumer<RowPairs> outlet) {
        return pairs -> settled.settle(pairs, MatchFlags.UNKNOWN);
    }
}

package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.RowPairs;
import java.util.function.UnaryOperator;

/** Semi, anti and mark joins: a pair only gives its row a {@code state}, and the rows are emitted at the end. */
public record OneSidedOutput(MatchFlags settled, byte state) implements KindStage {
    @Override
    public UnaryOperator<RowPairs> newWorker() {
        return pairs -> {
            settled.settle(pairs, state);
            pairs.size = 0;
            return pairs;
        };
    }
}

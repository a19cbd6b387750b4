package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.RowPairs;
import java.util.List;
import java.util.function.Consumer;

/** Semi, anti and mark joins: partners only settle rows, which are emitted at the end, in ascending order. */
record OneSidedOutput(DeferredRows rows) implements KindStage {
    @Override
    public MatchFlags settled() {
        return rows.flags();
    }

    @Override
    public Consumer<RowPairs> newWorker(Consumer<RowPairs> outlet) {
        return partners -> rows.flags().settle(partners, MatchFlags.MATCHED);
    }

    @Override
    public List<DeferredRows> deferredRows() {
        return List.of(rows);
    }
}

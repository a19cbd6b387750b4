package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.RowPairs;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Inner and outer joins: partners pass straight through, and the lone rows of the preserved sides follow. */
record PairOutput(List<DeferredRows> deferredRows) implements KindStage {
    static PairOutput preserving(MatchFlags... sides) {
        return new PairOutput(Stream.of(sides)
                .map(flags -> new DeferredRows(flags, DeferredRows.Emitted.UNMATCHED))
                .toList());
    }

    @Override
    public Consumer<RowPairs> newWorker(Consumer<RowPairs> outlet) {
        return deferredRows.isEmpty()
                ? outlet
                : partners -> {
                    for (int i = 0; i < deferredRows.size(); i++) {
                        deferredRows.get(i).flags().settle(partners, MatchFlags.MATCHED);
                    }
                    outlet.accept(partners);
                };
    }
}

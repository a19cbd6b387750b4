package io.lanework.joins.internal.filter;

import io.lanework.joins.JoinSide;
import io.lanework.joins.Residual;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.output.OutputBatch;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.joins.internal.spec.Subset;
import io.lanework.kernels.internal.jit.Segments;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;

/** Keeps the pairs that the caller's predicate passes. */
final class PredicateFilter implements Consumer<RowPairs> {
    private final Residual.Predicate predicate;
    private final Map<JoinSide, Subset> subsets;
    private final RowPairs restored = new RowPairs();
    private final boolean[] keep = new boolean[Segments.BATCH];
    private final long[] bits = PairKernel.newBitmap();

    PredicateFilter(Residual.Predicate predicate, Map<JoinSide, Subset> subsets) {
        this.subsets = subsets;
        this.predicate = predicate;
    }

    @Override
    public void accept(RowPairs pairs) {
        Arrays.fill(keep, 0, pairs.size, false);
        RowPairs shown = subsets.isEmpty() ? pairs : restored.copyFrom(pairs, 0);
        subsets.forEach((side, subset) -> subset.restore(shown.on(side), shown.size));
        OutputBatch candidates = new OutputBatch(OutputSpec.ROW_IDS, OutputShape.PAIRS, shown, shown.size);
        try {
            predicate.test(candidates, keep);
        } finally {
            candidates.end();
        }
        for (int first = 0; first < pairs.size; first += Long.SIZE) {
            long word = 0;
            for (int i = 0; i < Long.SIZE; i++) {
                word |= (keep[first + i] ? 1L : 0L) << i;
            }
            bits[first / Long.SIZE] = word;
        }
        pairs.keep(bits);
    }
}

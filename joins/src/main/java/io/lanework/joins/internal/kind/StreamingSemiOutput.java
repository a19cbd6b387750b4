package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import java.util.function.Consumer;

/** A semi join in which no row can come twice, so that each is emitted as it is found. */
record StreamingSemiOutput(OutputShape shape) implements KindStage {
    @Override
    public Consumer<RowPairs> newWorker(Consumer<RowPairs> outlet) {
        RowPairs rows = new RowPairs(shape);
        return partners -> {
            System.arraycopy(partners.on(shape.keptSide()), 0, rows.on(shape.keptSide()), 0, partners.size);
            rows.size = partners.size;
            outlet.accept(rows);
        };
    }
}

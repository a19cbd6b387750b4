package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.flow.Shape;
import java.util.function.Consumer;

/** A semi join in which no row can come twice, so that each is emitted as it is found. */
record DirectSemi(Shape shape) implements Kind {
    @Override
    public Consumer<Pairs> newWorker(Consumer<Pairs> outlet) {
        Pairs rows = new Pairs(shape);
        return partners -> {
            System.arraycopy(partners.on(shape.keptSide()), 0, rows.on(shape.keptSide()), 0, partners.size);
            rows.size = partners.size;
            outlet.accept(rows);
        };
    }
}

package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.Marks;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.flow.Shape;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.kernels.internal.work.Operation;
import java.util.function.Consumer;

/** Semi, anti and mark joins: partners only settle rows, which are emitted at the end, in ascending order. */
final class RowKind implements Kind {
    private final Shape shape;
    private final Wanted wanted;
    private final Marks marks;
    private final int batchSize;
    private final Operation operation;

    RowKind(Spec spec, Wanted wanted, Operation operation) {
        this.wanted = wanted;
        this.operation = operation;
        shape = Shape.of(spec.kind());
        marks = Marks.allocate(shape.keptSide(), spec.rows(shape.keptSide()), operation);
        batchSize = spec.tuning().batchSize;
    }

    @Override
    public Marks settled() {
        return marks;
    }

    @Override
    public Consumer<Pairs> newWorker(Consumer<Pairs> outlet) {
        return partners -> marks.settle(partners, Marks.PARTNER);
    }

    @Override
    public void finish(Sink sink) {
        wanted.emit(marks, shape, batchSize, sink, operation);
    }
}

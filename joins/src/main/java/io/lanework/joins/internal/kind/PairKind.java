package io.lanework.joins.internal.kind;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.Marks;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.flow.Shape;
import io.lanework.joins.internal.sink.Sink;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.kernels.internal.work.Operation;
import java.util.List;
import java.util.function.Consumer;

/** Inner and outer joins: partners pass straight through, and the lone rows of the preserved sides follow. */
final class PairKind implements Kind {
    private final Marks[] preserved;
    private final int batchSize;
    private final Operation operation;

    PairKind(Spec spec, List<JoinSide> sides, Operation operation) {
        this.operation = operation;
        batchSize = spec.tuning().batchSize;
        preserved = new Marks[sides.size()];
        for (int i = 0; i < preserved.length; i++) {
            preserved[i] = Marks.allocate(sides.get(i), spec.rows(sides.get(i)), operation);
        }
    }

    @Override
    public Consumer<Pairs> newWorker(Consumer<Pairs> outlet) {
        return preserved.length == 0
                ? outlet
                : partners -> {
                    for (Marks marks : preserved) {
                        marks.settle(partners, Marks.PARTNER);
                    }
                    outlet.accept(partners);
                };
    }

    @Override
    public void finish(Sink sink) {
        for (Marks marks : preserved) {
            Wanted.ALONE.emit(marks, Shape.PAIRS, batchSize, sink, operation);
        }
    }
}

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
import org.jspecify.annotations.Nullable;

/** What becomes of partners. */
public interface Kind {
    /**
     * Returns the kind of a join.
     *
     * @param once whether each row of the kept side comes at most once, and no order is wanted
     */
    static Kind of(Spec spec, boolean once, Operation operation) {
        return switch (spec.kind()) {
            case INNER -> new PairKind(spec, List.of(), operation);
            case LEFT -> new PairKind(spec, List.of(JoinSide.LEFT), operation);
            case RIGHT -> new PairKind(spec, List.of(JoinSide.RIGHT), operation);
            case FULL -> new PairKind(spec, List.of(JoinSide.LEFT, JoinSide.RIGHT), operation);
            case LEFT_SEMI, RIGHT_SEMI ->
                once ? new DirectSemi(Shape.of(spec.kind())) : new RowKind(spec, Wanted.PARTNERED, operation);
            case LEFT_ANTI, RIGHT_ANTI, NULL_AWARE_ANTI -> new RowKind(spec, Wanted.ALONE, operation);
            case MARK -> new RowKind(spec, Wanted.ALL, operation);
        };
    }

    /** The marks of the side whose rows need only one partner, if there is one. */
    default @Nullable Marks settled() {
        return null;
    }

    /** Returns what takes one worker's batches of partners. */
    Consumer<Pairs> newWorker(Consumer<Pairs> outlet);

    /** Emits the rows that had to wait for the last partner. */
    default void finish(Sink sink) {}
}

package io.lanework.joins.internal.kind;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.Marks;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.flow.Shape;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What becomes of partners. */
public interface Kind {
    /**
     * Returns the kind of a join.
     *
     * @param once whether each row of the kept side comes at most once, and no order is wanted
     * @param marks gives the marks of a side, if the kind needs them
     */
    static Kind of(JoinKind kind, boolean once, Function<JoinSide, Marks> marks) {
        Shape shape = Shape.of(kind);
        Function<Leftover.Wanted, Kind> rows =
                wanted -> new RowKind(new Leftover(marks.apply(shape.keptSide()), wanted));
        return switch (kind) {
            case INNER -> new PairKind(List.of());
            case LEFT -> PairKind.preserving(marks.apply(JoinSide.LEFT));
            case RIGHT -> PairKind.preserving(marks.apply(JoinSide.RIGHT));
            case FULL -> PairKind.preserving(marks.apply(JoinSide.LEFT), marks.apply(JoinSide.RIGHT));
            case LEFT_SEMI, RIGHT_SEMI -> once ? new DirectSemi(shape) : rows.apply(Leftover.Wanted.PARTNERED);
            case LEFT_ANTI, RIGHT_ANTI, NULL_AWARE_ANTI -> rows.apply(Leftover.Wanted.ALONE);
            case MARK -> rows.apply(Leftover.Wanted.ALL);
        };
    }

    /** Whether a kind needs the marks of a side. */
    static boolean marks(JoinKind kind, JoinSide side) {
        return of(kind, false, each -> new Marks(each, MemorySegment.NULL)).leftovers().stream()
                .anyMatch(leftover -> leftover.marks().side() == side);
    }

    /** The marks of the side whose rows need only one partner, if there is one. */
    default @Nullable Marks settled() {
        return null;
    }

    /** Returns what takes one worker's batches of partners. */
    Consumer<Pairs> newWorker(Consumer<Pairs> outlet);

    /** The rows that have to wait for the last partner. */
    default List<Leftover> leftovers() {
        return List.of();
    }
}

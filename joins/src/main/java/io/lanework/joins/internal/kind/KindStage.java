package io.lanework.joins.internal.kind;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What becomes of partners. */
public interface KindStage {
    /**
     * Returns the kind of a join.
     *
     * @param once whether each row of the kept side comes at most once, and no order is wanted
     * @param marks gives the marks of a side, if the kind needs them
     */
    static KindStage of(JoinKind kind, boolean once, Function<JoinSide, MatchFlags> flags) {
        OutputShape shape = OutputShape.of(kind);
        Function<DeferredRows.Emitted, KindStage> rows =
                wanted -> new OneSidedOutput(new DeferredRows(flags.apply(shape.keptSide()), wanted));
        return switch (kind) {
            case INNER -> new PairOutput(List.of());
            case LEFT -> PairOutput.preserving(flags.apply(JoinSide.LEFT));
            case RIGHT -> PairOutput.preserving(flags.apply(JoinSide.RIGHT));
            case FULL -> PairOutput.preserving(flags.apply(JoinSide.LEFT), flags.apply(JoinSide.RIGHT));
            case LEFT_SEMI, RIGHT_SEMI ->
                once ? new StreamingSemiOutput(shape) : rows.apply(DeferredRows.Emitted.MATCHED);
            case LEFT_ANTI, RIGHT_ANTI, NULL_AWARE_ANTI -> rows.apply(DeferredRows.Emitted.UNMATCHED);
            case MARK -> rows.apply(DeferredRows.Emitted.ALL);
        };
    }

    /** Whether a kind needs the marks of a side. */
    static boolean flags(JoinKind kind, JoinSide side) {
        return of(kind, false, each -> new MatchFlags(each, MemorySegment.NULL)).deferredRows().stream()
                .anyMatch(deferred -> deferred.flags().side() == side);
    }

    /** The marks of the side whose rows need only one partner, if there is one. */
    default @Nullable MatchFlags settled() {
        return null;
    }

    /** Returns what takes one worker's batches of partners. */
    Consumer<RowPairs> newWorker(Consumer<RowPairs> outlet);

    /** The rows that have to wait for the last partner. */
    default List<DeferredRows> deferredRows() {
        return List.of();
    }
}

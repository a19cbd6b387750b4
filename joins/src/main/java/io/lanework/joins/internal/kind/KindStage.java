package io.lanework.joins.internal.kind;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.exec.Operation;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns matched pairs into the output rows of one join kind. The rows that must wait for all matches are {@link DeferredRows}. */
public interface KindStage {
    /** The stage of a kind, given the {@link #flags} of both sides. */
    static KindStage of(JoinKind kind, List<MatchFlags> flags) {
        OutputShape shape = OutputShape.of(kind);
        MatchFlags[] inUse = flags.stream().filter(side -> side.rows() > 0).toArray(MatchFlags[]::new);
        if (shape == OutputShape.PAIRS) {
            return () -> pairs -> {
                for (MatchFlags side : inUse) {
                    side.settle(pairs, MatchFlags.MATCHED);
                }
                return pairs;
            };
        }
        return inUse.length > 0 ? new OneSidedOutput(inUse[0], MatchFlags.MATCHED) : () -> keptRowsOf(shape);
    }

    /** Allocates the flags of a side. They have no rows unless it {@link #needsFlags}. */
    static MatchFlags flags(JoinSpec spec, JoinSide side, boolean emitsAtOnce, Operation operation) {
        return MatchFlags.allocate(side, needsFlags(spec.kind(), side, emitsAtOnce) ? spec.rows(side) : 0, operation);
    }

    /**
     * Whether a kind must know which rows of a side had a partner.
     *
     * @param emitsAtOnce whether each row of a semi join is found at most once, and no order is wanted
     */
    static boolean needsFlags(JoinKind kind, JoinSide side, boolean emitsAtOnce) {
        return switch (kind) {
            case INNER -> false;
            case FULL -> true;
            case LEFT, LEFT_ANTI, MARK, NULL_AWARE_ANTI -> side == JoinSide.LEFT;
            case RIGHT, RIGHT_ANTI -> side == JoinSide.RIGHT;
            case LEFT_SEMI, RIGHT_SEMI -> !emitsAtOnce && OutputShape.of(kind).has(side);
        };
    }

    private static UnaryOperator<RowPairs> keptRowsOf(OutputShape shape) {
        RowPairs rows = new RowPairs(shape);
        return pairs -> {
            System.arraycopy(pairs.on(shape.keptSide()), 0, rows.on(shape.keptSide()), 0, pairs.size);
            rows.size = pairs.size;
            return rows;
        };
    }

    /** The flags of the side whose rows need only one partner, if there is one. */
    default @Nullable MatchFlags settled() {
        return null;
    }

    /** Returns what turns one worker's batches of matched pairs into output rows. */
    UnaryOperator<RowPairs> newWorker();
}

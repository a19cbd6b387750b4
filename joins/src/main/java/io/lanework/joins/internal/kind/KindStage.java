package io.lanework.joins.internal.kind;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns matched pairs into the output rows of one join kind. The rows that must wait for all matches are {@link DeferredRows}.
 *
 * @param settled the flags of the side whose rows need only one partner, if there is one
 * @param action notes the pairs of a batch, and leaves in it those that are returned at once
 */
public record KindStage(@Nullable MatchFlags settled, Consumer<RowPairs> action) {
    /** The stage of a kind, given the {@link #flags} of both sides. */
    public static KindStage of(JoinKind kind, List<MatchFlags> flags) {
        MatchFlags[] inUse = flags.stream().filter(side -> side.rows() > 0).toArray(MatchFlags[]::new);
        if (OutputShape.of(kind) != OutputShape.PAIRS && inUse.length > 0) {
            return oneSided(inUse[0], MatchFlags.MATCHED);
        }
        return new KindStage(null, pairs -> {
            for (MatchFlags side : inUse) {
                side.settle(pairs, MatchFlags.MATCHED);
            }
        });
    }

    /** Semi, anti and mark joins: a pair only gives its row a {@code state}, and the rows are emitted at the end. */
    public static KindStage oneSided(MatchFlags flags, byte state) {
        return new KindStage(flags, pairs -> {
            flags.settle(pairs, state);
            pairs.size = 0;
        });
    }

    /** A left join whose batches each have the one partner, or none, of all their {@linkplain RowPairs#coveredRows covered rows}. It needs no flags. */
    public static KindStage leftAtOnce(List<Bitmap> restrictions) {
        return new KindStage(null, pairs -> {
            if (pairs.size < pairs.coveredRows) {
                addUnmatched(pairs);
                if (!restrictions.isEmpty()) {
                    long[] bits = PairKernel.newBitmap();
                    Bitmap.readAll(restrictions, pairs.firstCovered, pairs.coveredRows, bits);
                    pairs.keep(bits);
                }
            }
        });
    }

    /** Spreads the pairs out to the places of their left rows, the last first so that none is overwritten. */
    private static void addUnmatched(RowPairs pairs) {
        for (int place = pairs.coveredRows - 1, last = pairs.size - 1; place >= 0; place--) {
            int row = pairs.firstCovered + place;
            int unmatched = Bits.maskIfNegative(last | (pairs.left[Math.max(last, 0)] - row));
            pairs.right[place] = pairs.right[Math.max(last, 0)] | unmatched;
            pairs.left[place] = row;
            last -= 1 + unmatched;
        }
        pairs.size = pairs.coveredRows;
    }

    /** Allocates the flags of a side. They have no rows unless it {@link #needsFlags}. */
    public static MatchFlags flags(JoinSpec spec, JoinSide side, boolean emitsAtOnce, Operation operation) {
        return MatchFlags.allocate(side, needsFlags(spec.kind, side, emitsAtOnce) ? spec.rows(side) : 0, operation);
    }

    /**
     * Whether a kind must know which rows of a side had a partner.
     *
     * @param emitsAtOnce whether each row of a semi join is found at most once, and no order is wanted
     */
    public static boolean needsFlags(JoinKind kind, JoinSide side, boolean emitsAtOnce) {
        return switch (kind) {
            case INNER -> false;
            case FULL -> true;
            case LEFT, LEFT_ANTI, MARK, NULL_AWARE_ANTI -> side == JoinSide.LEFT;
            case RIGHT, RIGHT_ANTI -> side == JoinSide.RIGHT;
            case LEFT_SEMI, RIGHT_SEMI -> !emitsAtOnce && OutputShape.of(kind).has(side);
        };
    }
}

package io.lanework.joins.internal.kind;

import io.lanework.joins.JoinKind;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.RowPairs;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rows of a side that are emitted once all matches are known: the unmatched ones, those of a semi join, or all with marks. */
public record DeferredRows(JoinKind kind, MatchFlags flags) {
    /** Null if the side has no flags, and so no such rows. */
    public static @Nullable DeferredRows of(JoinKind kind, MatchFlags flags) {
        return flags.rows() == 0 ? null : new DeferredRows(kind, flags);
    }

    /** Writes those among a batch of rows to {@code output}, and returns it. */
    public RowPairs select(int first, int count, RowPairs output) {
        int[] rows = output.on(flags.side());
        if (kind == JoinKind.MARK) {
            for (int i = 0; i < count; i++) {
                rows[i] = first + i;
                output.right[i] = flags.get(first + i);
            }
            output.size = count;
            return output;
        }
        int wantsOpen = kind == JoinKind.LEFT_SEMI || kind == JoinKind.RIGHT_SEMI ? 0 : 1;
        int size = 0;
        for (int i = 0; i < count; i++) {
            rows[size] = first + i;
            size += (flags.get(first + i) & 1) ^ wantsOpen; // every settled state is odd
        }
        Arrays.fill(output.on(flags.side().other()), 0, size, -1);
        output.size = size;
        return output;
    }
}

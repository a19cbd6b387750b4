package io.lanework.joins.internal.kind;

import io.lanework.joins.JoinKind;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.column.Bitmap;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a side that are emitted once all matches are known: the unmatched ones, those of a semi join, or all with marks. */
public record DeferredRows(JoinKind kind, MatchFlags flags, List<Bitmap> restrictions) {
    /** Null if the side has no flags, and so no such rows. */
    public static @Nullable DeferredRows of(JoinSpec spec, MatchFlags flags) {
        return flags.rows() == 0 ? null : new DeferredRows(spec.kind, flags, spec.restrictions(flags.side()));
    }

    /** Writes those among a batch of rows to {@code output}, and returns it. */
    public RowPairs select(int first, int count, RowPairs output) {
        selectAll(first, count, output);
        for (int i = 0; i < restrictions.size(); i++) {
            int[] rows = output.on(flags.side());
            int[] others = output.on(flags.side().other());
            int kept = 0;
            for (int row = 0; row < output.size; row++) {
                rows[kept] = rows[row];
                others[kept] = others[row];
                kept += restrictions.get(i).get(rows[row]) ? 1 : 0;
            }
            output.size = kept;
        }
        return output;
    }

    private void selectAll(int first, int count, RowPairs output) {
        int[] rows = output.on(flags.side());
        if (kind == JoinKind.MARK) {
            for (int i = 0; i < count; i++) {
                rows[i] = first + i;
                output.right[i] = flags.get(first + i);
            }
            output.size = count;
            return;
        }
        int wantsOpen = kind == JoinKind.LEFT_SEMI || kind == JoinKind.RIGHT_SEMI ? 0 : 1;
        int size = 0;
        for (int i = 0; i < count; i++) {
            rows[size] = first + i;
            size += (flags.get(first + i) & 1) ^ wantsOpen; // every settled state is odd
        }
        Arrays.fill(output.on(flags.side().other()), 0, size, -1);
        output.size = size;
    }
}

package io.lanework.joins.internal.flow;

import io.lanework.joins.JoinSide;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/**
 * For each row of one side, whether it has had a partner; such a row is <em>settled</em>. A row has a byte to itself and only ever leaves {@link #NONE}, so workers need no
 * locks: one that reads a stale byte merely repeats some work.
 */
public record MatchFlags(JoinSide side, MemorySegment states) {
    public static final byte NONE = 0;
    public static final byte MATCHED = 1;

    /** No partner, but a null keeps SQL from saying so. */
    public static final byte UNKNOWN = -1;

    public static MatchFlags allocate(JoinSide side, int rows, Operation operation) {
        return new MatchFlags(
                side,
                operation.workers.fill(
                        operation.spill.allocate(rows), NONE, operation.workers.countFor(rows / Long.SIZE)));
    }

    public int rows() {
        return (int) states.byteSize();
    }

    public byte get(int row) {
        return Segments.asNative(states).get(Segments.BYTE, row);
    }

    public boolean isSettled(int row) {
        return get(row) != NONE;
    }

    /** Settles a row, and returns whether it was open. Reading first keeps workers from fighting over cache lines. */
    public boolean settle(int row, byte state) {
        if (isSettled(row)) {
            return false;
        }
        Segments.asNative(states).set(Segments.BYTE, row, state);
        return true;
    }

    public void settle(RowPairs pairs, byte state) {
        int[] rows = pairs.on(side);
        for (int i = 0; i < pairs.size; i++) {
            settle(rows[i], state);
        }
    }
}

package io.lanework.joins.internal.flow;

import io.lanework.joins.JoinSide;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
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

    /** That of each of eight states. Every settled state is odd. */
    private static final long LOW_BITS = 0x0101010101010101L;

    public static MatchFlags allocate(JoinSide side, int rows, Operation operation) {
        return new MatchFlags(
                side,
                operation.workers.fill(
                        operation.spill().allocate(rows), NONE, operation.workers.countFor(rows / Long.SIZE)));
    }

    public int rows() {
        return (int) states.byteSize();
    }

    public byte get(int row) {
        return NativeMemory.getByte(Segments.asNative(states), row);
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

    /** Settles those of the 64 rows from {@code firstRow} on whose bit is set. No other state may be given to them meanwhile. */
    public void settle(int firstRow, long rows, byte state) {
        Inlining.standAlone();
        if (rows == -1) {
            for (long row = firstRow; row < firstRow + (long) Long.SIZE; row += Long.BYTES) {
                long eight = NativeMemory.getLong(Segments.asNative(states), row);
                Segments.asNative(states)
                        .set(Segments.LONG, row, eight | ((~eight & LOW_BITS) * Byte.toUnsignedInt(state)));
            }
            return;
        }
        for (; rows != 0; rows &= rows - 1) {
            int row = firstRow + Long.numberOfTrailingZeros(rows);
            byte present = get(row);
            Segments.asNative(states).set(Segments.BYTE, row, (byte) (present | (state & ((present & 1) - 1))));
        }
    }

    /** Returns the bits of the open ones among such rows. */
    public long openOf(int firstRow, long rows) {
        long open = 0;
        if (rows == -1) {
            for (int bit = 0; bit < Long.SIZE; bit += Long.BYTES) {
                long eight = NativeMemory.getLong(Segments.asNative(states), (long) firstRow + bit);
                open |= (long) Bits.lowBitOfEachByte(~eight) << bit;
            }
            return open;
        }
        for (; rows != 0; rows &= rows - 1) {
            int bit = Long.numberOfTrailingZeros(rows);
            open |= (~get(firstRow + bit) & 1L) << bit;
        }
        return open;
    }

    public void settle(RowPairs pairs, byte state) {
        Inlining.standAlone();
        int[] rows = pairs.on(side);
        for (int i = 0; i < pairs.size; i++) {
            settle(rows[i], state);
        }
    }
}

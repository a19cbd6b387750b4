package io.lanework.joins.internal.inequality;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Proof that the codes or limits of a side never fall, in the direction in which a sweep reads them. It keeps the first and the last of
 * each block of rows, by which the sweep is cut into tasks.
 */
final class TimeOrder {
    /** Enough for even tasks on many workers. */
    private static final int BLOCKS = 1024;

    private static final int MIN_BLOCK_ROWS = 64;

    final int blocks;

    /** A block in which no row takes part has the last value before it for both. */
    final long[] firsts;

    final long[] lasts;

    private final int rows;
    private final int blockRows;
    private final boolean[] hasRows;
    private volatile boolean ascends = true;

    private TimeOrder(int rows) {
        this.rows = rows;
        int even = Math.max(MIN_BLOCK_ROWS, Math.ceilDiv(rows, BLOCKS));
        blockRows = even < Segments.BATCH ? even : Math.ceilDiv(even, Segments.BATCH) * Segments.BATCH;
        blocks = Math.ceilDiv(rows, blockRows);
        firsts = new long[blocks];
        lasts = new long[blocks];
        hasRows = new boolean[blocks];
    }

    /** Returns null if a value is less than one before it. Shuffled rows show that in their first batch. */
    static @Nullable TimeOrder of(
            SideRows side, boolean isReversed, Supplier<Bound.Reader> values, Operation operation) {
        TimeOrder order = new TimeOrder(side.span());
        operation.workers.parallel(operation.workers.countFor(side.span()), order.blocks, () -> {
            CodedRows batch = new CodedRows(side, isReversed, (_, _, _, _) -> {}, 0, List.of(values.get()));
            return block -> {
                for (long row = order.start(block);
                        row < order.start(block + 1) && order.ascends;
                        row += Segments.BATCH) {
                    operation.checkCancelled();
                    order.check(block, batch.read(row, Segments.batch(row, order.start(block + 1))));
                }
            };
        });
        return order.ascends && order.blocksAscend() ? order : null;
    }

    /** The rows before a block. */
    int start(int block) {
        return (int) Math.min((long) block * blockRows, rows);
    }

    private void check(int block, CodedRows batch) {
        long[] values = batch.values(0);
        if (batch.size == 0) {
            return;
        }
        if ((hasRows[block] && values[0] < lasts[block]) || !ascend(values, batch.size)) {
            ascends = false;
        }
        if (!hasRows[block]) {
            hasRows[block] = true;
            firsts[block] = values[0];
        }
        lasts[block] = values[batch.size - 1];
    }

    private static boolean ascend(long[] values, int count) {
        for (int i = 1; i < count; i++) {
            if (values[i] < values[i - 1]) {
                return false;
            }
        }
        return true;
    }

    private boolean blocksAscend() {
        long last = Long.MIN_VALUE;
        for (int block = 0; block < blocks; block++) {
            if (!hasRows[block]) {
                firsts[block] = lasts[block] = last;
            } else if (firsts[block] < last) {
                return false;
            }
            last = lasts[block];
        }
        return true;
    }
}

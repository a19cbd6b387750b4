package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;

/**
 * How far each worker's structures may grow.
 *
 * @param groups a table that has more is flushed, and so many rows make one run
 * @param stringBytes likewise for the bytes of their strings
 * @param fewGroups so many are not split, however long their strings are, since without spilling that would save no memory
 * @param partitionGroups as {@code groups}, for the table of one partition, which should seldom have to be split again
 * @param runBytes past this, a worker aggregates its runs so far, so that its memory follows the groups and not the rows
 */
record Budget(
        int workers,
        int groups,
        long stringBytes,
        int fewGroups,
        int partitionGroups,
        int partitionBits,
        long runBytes) {
    private static final long MIN_SHARE = 2 << 20;

    /** A table may have fourfold room, and is copied when it is flushed. Beside it are the rows for a run, and a partition's table. */
    private static final int TABLES_IN_SHARE = 24;

    private static final long MAX_RUN_BYTES = 1 << 28;
    private static final int MAX_PARTITION_BITS = 7;
    private static final int MAX_GROUPS = 1 << 24;

    /** Each partition of a run is read as a batch of its own, which should not be much shorter. */
    private static final int ROWS_PER_PIECE = 512;

    /** A worker needs about this much, since even its smallest table takes a batch of groups. */
    private static long minShare(Layout layout) {
        return Math.max(MIN_SHARE, (long) TABLES_IN_SHARE * Segments.BATCH * layout.bytesPerGroup());
    }

    /** Shares the memory among as many of the threads as it suffices for. */
    static Budget of(Layout layout, int threads, long memory, Operation operation) {
        int workers = Math.clamp(memory / minShare(layout), 1, threads);
        long share = memory / workers;
        long cache =
                Math.max(2 * operation.caches().level2(), operation.caches().level3() / 2 / workers);
        int groups = groupsIn(Math.min(cache, share / TABLES_IN_SHARE), layout);
        return new Budget(
                workers,
                groups,
                Math.min(8 * cache, share / TABLES_IN_SHARE),
                operation.spill().isAllowed() ? 1 : 1 << MAX_PARTITION_BITS,
                groupsIn(Math.min(8 * cache, share / TABLES_IN_SHARE), layout),
                Math.clamp(Bitmap.bitsFor(groups / ROWS_PER_PIECE) - 1, 3, MAX_PARTITION_BITS),
                operation.spill().isAllowed() ? MAX_RUN_BYTES : Math.min(MAX_RUN_BYTES, share / 8));
    }

    private static int groupsIn(long bytes, Layout layout) {
        return Math.clamp(bytes / layout.bytesPerGroup(), Segments.BATCH, MAX_GROUPS);
    }

    Budget ofPartition() {
        return new Budget(workers, partitionGroups, stringBytes, fewGroups, partitionGroups, partitionBits, runBytes);
    }
}

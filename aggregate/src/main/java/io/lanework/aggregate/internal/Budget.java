package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;

/**
 * How far each worker's structures may grow.
 *
 * @param trialGroups a table that has so many estimates how many will come, and is flushed at once if those are too many
 * @param groups a table that has more is flushed
 * @param extraBytes likewise for the bytes of its strings and its lists of values
 * @param fewGroups so many are not split, however long their strings are, since without spilling that would save no memory
 * @param partitionGroups as {@code groups}, for the table of one partition, which should seldom have to be split again
 * @param mergedGroups so many in all tables together are merged by one thread
 * @param rows those that a worker can expect, if that is known
 * @param runRows so many rows are partitioned at once
 * @param runBytes past this, a worker aggregates its runs so far, so that its memory follows the groups and not the rows
 */
record Budget(
        int workers,
        int trialGroups,
        int groups,
        long extraBytes,
        int fewGroups,
        int partitionGroups,
        int mergedGroups,
        long rows,
        int runRows,
        long runBytes) {
    static final long UNKNOWN_ROWS = Long.MAX_VALUE;

    private static final long MIN_SHARE = 2 << 20;

    /** A table may have fourfold room, and is copied when it is flushed. Beside it are the rows for a run, and a partition's table. */
    private static final int TABLES_IN_SHARE = 24;

    /** With so many rows for each group, a table of up to so many times the cache is quicker than partitioning. */
    private static final int LARGE_TABLE = 4;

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
    static Budget of(Layout layout, long rows, int threads, long memory, Operation operation) {
        int workers = Math.clamp(memory / minShare(layout), 1, threads);
        long share = memory / workers;
        long table = share / TABLES_IN_SHARE;
        long level2 = operation.caches().level2();
        long cache = Math.max(2 * level2, operation.caches().level3() / 2 / workers);
        int cached = groupsIn(Math.min(cache, table), layout);
        return new Budget(
                workers,
                groupsIn(Math.min(2 * level2, table), layout),
                Math.clamp(
                        rows / workers / LARGE_TABLE, cached, groupsIn(Math.min(LARGE_TABLE * cache, table), layout)),
                Math.min(8 * cache, table),
                operation.spill().isAllowed() ? 1 : 1 << MAX_PARTITION_BITS,
                groupsIn(Math.min(8 * cache, table), layout),
                2 * cached,
                rows / workers,
                Math.min(cached, ROWS_PER_PIECE << MAX_PARTITION_BITS),
                operation.spill().isAllowed() ? MAX_RUN_BYTES : Math.min(MAX_RUN_BYTES, share / 8));
    }

    private static int groupsIn(long bytes, Layout layout) {
        return Math.clamp(bytes / layout.bytesPerGroup(), Segments.BATCH, MAX_GROUPS);
    }

    int partitionBits() {
        return Math.clamp(Bitmap.bitsFor(runRows / ROWS_PER_PIECE), 3, MAX_PARTITION_BITS);
    }

    Budget ofPartition() {
        int most = partitionGroups;
        return new Budget(workers, most, most, extraBytes, fewGroups, most, mergedGroups, rows, runRows, runBytes);
    }
}

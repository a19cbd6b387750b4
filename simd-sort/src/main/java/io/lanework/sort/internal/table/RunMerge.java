package io.lanework.sort.internal.table;

import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.Concatenation;
import io.lanework.kernels.internal.select.Take;
import io.lanework.sort.internal.rows.RowOrder;
import io.lanework.sort.internal.rows.RowSort;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A parallel merge of sorted runs. It goes in rounds, in which each worker makes one <em>slice</em> of the output. The worker copies its
 * part of every run into one batch, merges the row ids of that, and takes the rows in the cache.
 */
final class RunMerge {
    /** Beside its values twice, a row of a slice takes its id, two words and room in the merge's queues. */
    private static final int SCRATCH_PER_ROW = 64;

    /** A slice of so many bytes is about as large as L2 and L3 allow each worker. */
    private static final int USUAL_SLICE_BYTES = 1 << 21;

    /** With fewer rows from each run, finding and copying them would cost more than another pass. */
    private static final int MIN_ROWS_PER_RUN = 128;

    /** Larger slices lose more in the cache than their longer pieces gain. */
    private static final int USUAL_ROWS_PER_RUN = 384;

    private final SortSpec spec;
    private final RunCuts cuts;
    private final int workers;
    private final long maxBytes;
    private final long rowBytes;
    private final long sliceRows;
    private final Operation operation;

    RunMerge(SortSpec spec, List<SortedRun> runs, WorkerShare share, Operation operation) {
        this.spec = spec;
        this.operation = operation;
        cuts = new RunCuts(spec, runs);
        workers = share.workers();
        maxBytes = share.bytes();
        rowBytes = rowBytes(runs);
        long usual = Math.max(USUAL_SLICE_BYTES / rowBytes, (long) USUAL_ROWS_PER_RUN * runs.size());
        sliceRows = Math.min(usual, maxSliceRows(rowBytes, share));
    }

    private static long rowBytes(List<SortedRun> runs) {
        long bytes = runs.stream()
                .flatMap(run -> run.blocks.stream())
                .mapToLong(BatchData::usedBytes)
                .sum();
        return bytes / Math.max(1, runs.stream().mapToLong(SortedRun::size).sum()) + 1;
    }

    /** A slice may be a quarter larger than it was meant to be at either end. */
    private static long maxSliceRows(long rowBytes, WorkerShare share) {
        return Math.max(1, share.bytes() / (2 * rowBytes + SCRATCH_PER_ROW) * 2 / 3);
    }

    /** The most runs that should be merged at once. */
    static int fanIn(List<SortedRun> runs, WorkerShare share) {
        return Math.clamp(maxSliceRows(rowBytes(runs), share) / MIN_ROWS_PER_RUN, 4, 1024);
    }

    /**
     * Hands over the slices of each round that have rows, in order. They are flat and native, and last until the consumer returns.
     *
     * @param columns picks those to be merged
     */
    void forEachRound(UnaryOperator<BatchData> columns, Consumer<List<BatchData>> consumer) {
        long[] end = cuts.end();
        long[][] bounds = new long[workers + 1][end.length];
        try (Operation all = operation.nested()) {
            long bytes = Math.min(maxBytes, 3 * rowBytes * Math.min(sliceRows, RunCuts.rowsBetween(bounds[0], end)));
            List<PieceMemory> memories = Stream.generate(() -> new PieceMemory(bytes, all))
                    .limit(workers)
                    .toList();
            for (long left = spec.limit(); left > 0 && !Arrays.equals(bounds[0], end); bounds[0] = bounds[workers]) {
                all.workers.parallel(
                        workers,
                        workers,
                        () -> i -> bounds[i + 1] = cuts.after(bounds[0], (i + 1) * sliceRows, sliceRows / 4));
                try (Operation round = all.nestedSerial()) {
                    BatchData[] slices = new BatchData[workers];
                    all.workers.parallel(
                            workers,
                            workers,
                            () -> i -> slices[i] = merge(
                                    bounds[i],
                                    bounds[i + 1],
                                    columns,
                                    memories.get(i).begin(round)));
                    List<BatchData> kept = firstRows(slices, left);
                    left -= kept.stream().mapToLong(BatchData::size).sum();
                    consumer.accept(kept);
                }
            }
        }
    }

    private static List<BatchData> firstRows(BatchData[] slices, long count) {
        List<BatchData> kept = new ArrayList<>();
        for (BatchData slice : slices) {
            if (count > 0 && slice.size() > 0) {
                kept.add(slice.slice(0, (int) Math.min(count, slice.size())));
                count -= slice.size();
            }
        }
        return kept;
    }

    private BatchData merge(
            long[] from, long[] to, UnaryOperator<BatchData> columns, LongFunction<MemorySegment> memory) {
        List<BatchData> pieces = new ArrayList<>();
        long[] bounds = new long[from.length + 1];
        for (int run = 0; run < from.length; run++) {
            cuts.runs().get(run).addRows(from[run], to[run], pieces);
            bounds[run + 1] = bounds[run] + to[run] - from[run];
        }
        if (pieces.isEmpty()) {
            return new BatchData(0, List.of());
        }
        try (Operation step = operation.nestedSerial()) {
            BatchData rows = Concatenation.of(pieces, memory, 1, step);
            MemorySegment ids = step.memory.allocate((long) rows.size() * Integer.BYTES);
            RowOrder order = RowOrder.of(spec.keysOf(rows));
            RowSort.mergeRows(order, bounds, ids, step);
            long earlierPeers = cuts.peersBefore(from, rows, ids.get(Segments.INT, 0));
            return new Take(spec.withinLimits(order, ids, earlierPeers, step), rows.size(), step)
                    .flat(columns.apply(rows), null, memory);
        }
    }
}

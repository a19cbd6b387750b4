package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.predicate.ColumnComparer;
import io.lanework.kernels.internal.predicate.RowTest;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A grouping of rows that are sorted by their first key. They are cut into ranges where that key changes, so no group has
 * rows in two. Each range is then aggregated by itself, in the cache, and nothing is partitioned or merged.
 */
final class SortedRanges implements Groups {
    private static final int TASKS_PER_WORKER = 8;

    private final Layout layout;
    private final Budget budget;
    private final InputRows rows;

    /** Where each range starts, and the last ends. One may be empty. */
    private final int[] starts;

    private SortedRanges(Layout layout, Budget budget, InputRows rows, int[] starts) {
        this.layout = layout;
        this.budget = budget;
        this.rows = rows;
        this.starts = starts;
    }

    /** Returns null unless the first key ascends or descends, has no nulls, and has too many values for a small table. */
    static @Nullable SortedRanges of(Layout layout, Budget budget, InputRows rows, Operation operation) {
        int size = rows.size();
        if (layout.keyCount() == 0 || size <= Math.max(2 * Segments.BATCH, budget.trialGroups())) {
            return null;
        }
        ColumnData key = rows.columns().getFirst();
        try (Operation step = operation.nested()) {
            long rises = count(neighbours(key, RowTest.Order.LESS).open(step), size / 2 - 1);
            long falls = count(neighbours(key, RowTest.Order.GREATER).open(step), size / 2 - 1);
            if (Math.min(rises, falls) > 0
                    || (rises + falls) * size / Segments.BATCH <= budget.trialGroups()
                    || key.nullCount() > 0) {
                return null;
            }
            int length = Math.ceilDiv(budget.trialGroups() / 2, Segments.BATCH) * Segments.BATCH;
            int[] starts =
                    cut(key, rises > 0 ? RowTest.Order.GREATER : RowTest.Order.LESS, length, budget.workers(), step);
            return starts == null ? null : new SortedRanges(layout, budget, rows, starts);
        }
    }

    /** Tests how each row's key lies to that of the next. */
    private static RowTest.Source neighbours(ColumnData key, RowTest.Order order) {
        return ColumnComparer.rowByRow(key.slice(0, key.size() - 1), order, key.slice(1, key.size() - 1));
    }

    private static int count(RowTest test, int firstRow) {
        long[] bits = new long[Segments.BATCH / Long.SIZE];
        test.test(firstRow, null, Segments.BATCH, bits);
        return LongStream.of(bits).mapToInt(Long::bitCount).sum();
    }

    /** The first row of a range for which a test has the given outcome, or the range's end. */
    private static int first(RowTest test, boolean passes, int from, int to, Operation operation) {
        long[] bits = new long[Segments.BATCH / Long.SIZE];
        for (int row = from; row < to; row += Segments.batch(row, to)) {
            operation.checkCancelled();
            test.test(row, null, Segments.batch(row, to), bits);
            for (int word = 0; word < bits.length; word++) {
                long found = passes ? bits[word] : ~bits[word];
                if (found != 0) {
                    return (int) Math.min(to, row + (long) word * Long.SIZE + Long.numberOfTrailingZeros(found));
                }
            }
        }
        return to;
    }

    /** Starts a range at the first new key of each stretch of so many rows. Returns null if some rows are out of order. */
    private static int @Nullable [] cut(ColumnData key, RowTest.Order wrong, int length, int workers, Operation step) {
        int pairs = key.size() - 1;
        int[] starts = new int[Math.ceilDiv(pairs, length) + 1];
        AtomicBoolean isSorted = new AtomicBoolean(true);
        step.workers.parallel(workers, starts.length - 1, () -> {
            RowTest isWrong = neighbours(key, wrong).open(step);
            RowTest isEqual = neighbours(key, RowTest.Order.EQUAL).open(step);
            return stretch -> {
                int from = stretch * length;
                int to = (int) Math.min(pairs, (long) from + length);
                if (!isSorted.get() || first(isWrong, true, from, to, step) < to) {
                    isSorted.set(false);
                    return;
                }
                int change = first(isEqual, false, from, to, step);
                starts[stretch] = change < to ? change + 1 : -1;
            };
        });
        starts[starts.length - 1] = key.size();
        starts[0] = 0;
        int longest = 0;
        for (int i = starts.length - 2; i >= 0; i--) {
            starts[i] = starts[i] < 0 ? starts[i + 1] : starts[i];
            longest = Math.max(longest, starts[i + 1] - starts[i]);
        }
        // A key with most of the rows would leave the other workers idle.
        return isSorted.get() && longest <= Math.max(2L * length, key.size() / workers) ? starts : null;
    }

    @Override
    public void finish(Operation operation, Supplier<Sink> newSink) {
        long ranges = starts.length - 1L;
        int tasks = (int) Math.min(ranges, budget.workers() == 1 ? 1 : TASKS_PER_WORKER * budget.workers());
        operation.workers.parallel(budget.workers(), tasks, () -> {
            Sink sink = newSink.get();
            return task -> {
                for (int range = (int) (ranges * task / tasks), end = (int) (ranges * (task + 1) / tasks);
                        range < end; ) {
                    try (Operation serial = operation.nestedSerial()) {
                        range = aggregate(range, end, serial, sink);
                    }
                }
            };
        });
    }

    /** Takes ranges with one table, until none is left or one has outgrown that. Returns the next. */
    private int aggregate(int from, int to, Operation serial, Sink sink) {
        try (Aggregator aggregator = new Aggregator(layout, budget, 0, serial)) {
            for (int range = from; range < to; range++, aggregator.clearTable()) {
                aggregator.addAll(rows, starts[range], starts[range + 1]);
                boolean isInTable = aggregator.onlyTable() != null;
                Aggregator.finish(List.of(aggregator), 1, serial, () -> sink);
                if (!isInTable) {
                    return range + 1;
                }
            }
            return to;
        }
    }

    String explain() {
        return "strategy: " + (starts.length - 1) + " ranges of rows on " + budget.workers()
                + " workers, since the rows are sorted by the first key";
    }

    @Override
    public void close() {}
}

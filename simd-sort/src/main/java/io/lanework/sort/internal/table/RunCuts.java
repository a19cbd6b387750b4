package io.lanework.sort.internal.table;

import io.lanework.kernels.internal.column.BatchData;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Finds where the merge of some runs has got to after about so many rows. A <em>cut</em> is a position in each run, such that all rows
 * before those come before all others. Of rows that tie, those of an earlier run come first.
 */
record RunCuts(SortSpec spec, List<SortedRun> runs) {
    long[] end() {
        return runs.stream().mapToLong(SortedRun::size).toArray();
    }

    static long rowsBetween(long[] from, long[] to) {
        long rows = 0;
        for (int run = 0; run < from.length; run++) {
            rows += to[run] - from[run];
        }
        return rows;
    }

    /**
     * Returns a cut that lies {@code rows} rows past another, give or take the tolerance, or the end. As in a quickselect, each random
     * pivot rules out the rows on one side of it.
     */
    long[] after(long[] start, long rows, long tolerance) {
        long[] low = start;
        long[] high = end();
        if (rowsBetween(start, high) <= rows + tolerance) {
            return high;
        }
        for (int run = 0; run < high.length; run++) {
            high[run] = Math.min(high[run], start[run] + rows + tolerance + 1);
        }
        for (SplittableRandom random = new SplittableRandom(rows); ; ) {
            int run = 0;
            long index = random.nextLong(rowsBetween(low, high));
            for (; index >= high[run] - low[run]; run++) {
                index -= high[run] - low[run];
            }
            long[] cut = before(run, low[run] + index, low, high);
            long found = rowsBetween(start, cut);
            if (found > rows + tolerance) {
                high = cut;
            } else if (found < rows - tolerance) {
                cut[run]++;
                low = cut;
            } else {
                return cut;
            }
        }
    }

    /** The cut just before one row, as far as that lies within the bounds. */
    private long[] before(int pivotRun, long position, long[] low, long[] high) {
        BatchData pivot = runs.get(pivotRun).row(position);
        long[] cut = new long[low.length];
        for (int run = 0; run < cut.length; run++) {
            int bound = run < pivotRun ? 1 : 0;
            cut[run] = run == pivotRun
                    ? position
                    : runs.get(run)
                            .search(
                                    low[run],
                                    high[run],
                                    (block, row) -> spec.compare(spec.keys().size(), block, row, pivot, 0) < bound);
        }
        return cut;
    }

    /** Counts the rows before a cut that are in the group of the first row after it. */
    long peersBefore(long[] cut, BatchData rows, int first) {
        long peers = 0;
        for (int run = 0; spec.groupColumns() > 0 && run < cut.length; run++) {
            peers += cut[run]
                    - runs.get(run)
                            .search(
                                    0,
                                    cut[run],
                                    (block, row) -> spec.compare(spec.groupColumns(), block, row, rows, first) < 0);
        }
        return peers;
    }
}

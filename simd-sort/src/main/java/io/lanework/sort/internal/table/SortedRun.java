package io.lanework.sort.internal.table;

import io.lanework.kernels.internal.column.BatchData;
import java.util.Arrays;
import java.util.List;

/** Sorted rows in a file, as one or more blocks of at least one row. A <em>position</em> counts through all blocks. */
final class SortedRun {
    /** A test that holds for the rows of a run up to some position, and for none after it. */
    interface RowTest {
        boolean holds(BatchData block, int row);
    }

    final List<BatchData> blocks;

    /** The position at which each block starts, and then the end. */
    private final long[] starts;

    SortedRun(List<BatchData> blocks) {
        this.blocks = blocks;
        starts = new long[blocks.size() + 1];
        for (int i = 0; i < blocks.size(); i++) {
            starts[i + 1] = starts[i] + blocks.get(i).size();
        }
    }

    long size() {
        return starts[blocks.size()];
    }

    private int blockOf(long position) {
        int found = Arrays.binarySearch(starts, position);
        return found >= 0 ? found : -found - 2;
    }

    /** Adds the rows from {@code from} up to {@code to} to a list, as slices of the blocks. */
    void addRows(long from, long to, List<BatchData> pieces) {
        for (int block = blockOf(from); from < to; from = starts[++block]) {
            pieces.add(blocks.get(block).slice((int) (from - starts[block]), (int)
                    (Math.min(to, starts[block + 1]) - from)));
        }
    }

    BatchData row(long position) {
        int block = blockOf(position);
        return blocks.get(block).slice((int) (position - starts[block]), 1);
    }

    /** Returns the first position from {@code from} on at which a test fails, or {@code to}. */
    long search(long from, long to, RowTest test) {
        while (from < to) {
            long middle = (from + to) >>> 1;
            int block = blockOf(middle);
            if (test.holds(blocks.get(block), (int) (middle - starts[block]))) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return from;
    }
}

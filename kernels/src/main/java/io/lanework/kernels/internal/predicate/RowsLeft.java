package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.jit.Segments;

/** One worker's way to run a test on only those rows of a batch that an earlier one has left. */
final class RowsLeft {
    private final int[] picks;
    private final long[] passed = new long[Segments.BATCH / Long.SIZE + 1];

    RowsLeft(int rows) {
        picks = new int[Segments.batch(0, rows)];
    }

    /** Clears the bit of each row that fails. The bits past {@code count} are clear. */
    void keepPassing(RowTest test, int firstRow, int count, long[] left) {
        int listed = Bitmap.list(left, count, picks);
        if (listed == 0) {
            return;
        }
        test.test(firstRow, picks, listed, passed);
        for (int word = 0, at = 0; at < listed; word++) {
            long verdicts = (passed[at >>> 6] >>> at) | (passed[(at >>> 6) + 1] << 1 << ~at);
            at += Long.bitCount(left[word]);
            left[word] = Long.expand(verdicts, left[word]);
        }
    }
}

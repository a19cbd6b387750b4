package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.key.KeyBatch;
import java.util.Arrays;
import java.util.List;

/** One worker's batch of the rows that take part, each with the id of its key and its codes or limits. */
final class CodedRows {
    final int[] rows;
    final int[] ids;
    int size;

    /** The least row that the batch was read from, whether or not it takes part. */
    int first;

    private final SideRows side;
    private final boolean isReversed;
    private final KeyIds.Reader keys;
    private final int absent;
    private final List<Bound.Reader> bounds;
    private final KeyBatch[] batches;
    private final long[] bits = PairKernel.newBitmap();
    private final int[] picks;

    /**
     * @param isReversed whether the last row is read first
     * @param absent the id of a key that the build side lacks
     */
    CodedRows(SideRows side, boolean isReversed, KeyIds.Reader keys, int absent, List<Bound.Reader> bounds) {
        this.side = side;
        this.isReversed = isReversed;
        this.keys = keys;
        this.absent = absent;
        this.bounds = bounds;
        batches = new KeyBatch[Math.max(1, bounds.size())];
        Arrays.setAll(batches, _ -> new KeyBatch(side.span()));
        rows = batches[0].rows;
        ids = new int[rows.length];
        picks = new int[rows.length];
    }

    /** The codes or limits of one bound. */
    long[] values(int bound) {
        return batches[bound].values;
    }

    /** Reads those among up to a batch of rows that take part, after skipping {@code skipped} rows. Returns this. */
    CodedRows read(long skipped, int count) {
        first = (int) (isReversed ? side.to() - skipped - count : side.from() + skipped);
        size = Bitmap.readAll(side.takingPart(), first, count, bits);
        if (size > 0) {
            int[] picked = size == count && !isReversed ? null : pick(count);
            for (KeyBatch batch : batches) {
                batch.select(first, picked, size);
            }
            keys.read(batches[0], first, count, ids);
            for (int i = 0; i < bounds.size(); i++) {
                bounds.get(i).read(batches[i], ids, absent);
            }
        }
        return this;
    }

    private int[] pick(int count) {
        if (size == count) {
            for (int i = 0; i < count; i++) {
                picks[i] = count - 1 - i;
            }
            return picks;
        }
        Bitmap.list(bits, count, picks);
        if (isReversed) {
            reverse(picks, size);
        }
        return picks;
    }

    static void reverse(int[] values, int count) {
        for (int i = 0, j = count - 1; i < j; i++, j--) {
            int value = values[i];
            values[i] = values[j];
            values[j] = value;
        }
    }
}

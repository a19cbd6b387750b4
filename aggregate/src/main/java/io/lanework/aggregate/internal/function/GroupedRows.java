package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.key.KeyBatch;

/** Some rows of a batch, and the group of each. Where the values are numbers of up to 8 bytes, a row that takes no part may stay, with {@link #NO_GROUP}. */
public final class GroupedRows {
    /** The mask of an accumulator turns this into its last slot, which no group has. */
    public static final int NO_GROUP = -1;

    public final KeyBatch batch;
    public final int[] groups;

    public GroupedRows(int maxRows) {
        batch = new KeyBatch(maxRows);
        groups = new int[batch.rows.length];
    }

    /** Returns these rows if all are set in a bitmap, and otherwise puts those that are into {@code kept}. */
    public GroupedRows keep(Bitmap present, GroupedRows kept) {
        batch.loadValidity(present);
        int count = 0;
        for (int i = 0; i < batch.count; i++) {
            kept.batch.rows[count] = batch.rows[i];
            kept.groups[count] = groups[i];
            count += (int) batch.presence(i);
        }
        kept.batch.select(kept.batch.rows, count);

        return count == batch.count ? this : kept;
    }

    /** The second long of each of these rows, in a column of 16-byte values. */
    long[] loadHighHalves(ColumnData column) {
        batch.load(column.values().asSlice(Long.BYTES), Long.BYTES, column.width());
        return batch.values;
    }

    /** The raw values of a column in these rows. */
    long[] load(ColumnData column) {
        batch.load(column);
        return batch.values;
    }
}

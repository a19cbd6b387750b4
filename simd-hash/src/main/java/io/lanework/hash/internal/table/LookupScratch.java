package io.lanework.hash.internal.table;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import org.jspecify.annotations.Nullable;

/** The arrays of one worker's lookups. A table keeps them from call to call, since making them costs as much as a batch of lookups. */
final class LookupScratch {
    final int rows;
    final int[] ids;
    final int[] newRows;
    final KeyIndex.IndexHandle index;
    final long[] bits = new long[Segments.BATCH / Long.SIZE];
    private final @Nullable KeyBatch[] batches = new KeyBatch[2];

    LookupScratch(int maxRows, KeyIndex keys, Operation operation) {
        rows = Segments.roomFor(Math.max(1, maxRows));
        ids = new int[rows];
        newRows = new int[rows + 1];
        index = keys.new IndexHandle(operation);
    }

    /** One of two batches. */
    KeyBatch batch(int number) {
        KeyBatch batch = batches[number];
        batch = batch == null ? new KeyBatch(rows) : batch;
        batches[number] = batch;
        return batch;
    }
}

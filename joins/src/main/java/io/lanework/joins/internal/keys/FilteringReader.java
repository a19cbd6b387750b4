package io.lanework.joins.internal.keys;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.TupleBatch;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.scan.Compaction;
import io.lanework.kernels.internal.work.Operation;

/** A reader that leaves out some of the tuples of another. */
abstract class FilteringReader implements TupleSource.Reader {
    private final TupleSource.Reader all;
    private final int width;
    private final int capacity;
    private final long[] bits = new long[Segments.BATCH / Long.SIZE];
    private final TupleBatch kept = new TupleBatch();

    FilteringReader(TupleSource source, Operation operation) {
        all = source.open(operation);
        width = source.keyWidth();
        capacity = Segments.batch(0, source.rows());
        kept.keys = operation.allocate((long) capacity * width);
        kept.payloads = operation.allocate((long) capacity * Integer.BYTES);
    }

    /** Sets the bit of each tuple to keep, clears the others, and returns how many it set. */
    abstract int select(TupleBatch batch, long[] bits);

    @Override
    public final TupleBatch keys(int fromRow, int count) {
        return keepKeys(all.keys(fromRow, count));
    }

    @Override
    public final TupleBatch tuples(int fromRow, int count) {
        TupleBatch batch = all.tuples(fromRow, count);
        TupleBatch result = keepKeys(batch);
        if (result.size < batch.size) {
            Compaction.of(Integer.BYTES)
                    .pick(count)
                    .keep(batch.payloads, batch.firstPayload, batch.size, bits, kept.payloads, 0, capacity);
        }
        return result;
    }

    private TupleBatch keepKeys(TupleBatch batch) {
        kept.size = select(batch, bits);
        if (kept.size == batch.size) {
            return batch;
        }
        Compaction.of(width)
                .pick(batch.size)
                .keep(batch.keys, batch.firstKey, batch.size, bits, kept.keys, 0, capacity);
        kept.firstRow = batch.firstRow;
        return kept;
    }
}

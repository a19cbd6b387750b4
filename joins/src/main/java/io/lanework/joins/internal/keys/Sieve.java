package io.lanework.joins.internal.keys;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.scan.Compaction;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;

/** A reader that leaves out some of the tuples of another. */
abstract class Sieve implements Source.Reader {
    private final Source.Reader all;
    private final int width;
    private final int capacity;
    private final long[] bits = new long[Segments.BATCH / Long.SIZE];
    private final Batch kept = new Batch();

    Sieve(Source source, Operation operation) {
        all = source.open(operation);
        width = source.keyWidth();
        capacity = Segments.batch(0, source.rows());
        kept.keys = operation.allocate((long) capacity * width);
        kept.payloads = operation.allocate((long) capacity * Integer.BYTES);
    }

    /** Sets the bit of each tuple to keep, clears the others, and returns how many it set. */
    abstract int select(Batch batch, long[] bits);

    @Override
    public final Batch keys(int fromRow, int count) {
        return keepKeys(all.keys(fromRow, count));
    }

    @Override
    public final Batch tuples(int fromRow, int count) {
        Batch batch = all.tuples(fromRow, count);
        Batch result = keepKeys(batch);
        if (result.size < batch.size) {
            Compaction.of(Integer.BYTES)
                    .pick(count)
                    .keep(batch.payloads, batch.firstPayload, batch.size, bits, kept.payloads, 0, capacity);
        }
        return result;
    }

    private Batch keepKeys(Batch batch) {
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

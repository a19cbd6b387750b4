package io.lanework.joins.internal.keys;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.scan.Compaction;
import java.util.List;

/** The tuples of a source that leaves no row out, less those that a restriction rules out or a null keeps from matching. */
public record FilteringSource(TupleSource input, List<Bitmap> bitmaps) implements TupleSource.Wrapper {
    public static TupleSource of(TupleSource input, List<Bitmap> bitmaps) {
        return bitmaps.isEmpty() ? input : new FilteringSource(input, bitmaps);
    }

    @Override
    public Reader open(Operation operation) {
        Reader all = input.open(operation);
        int width = keyWidth();
        int capacity = Segments.batch(0, rows());
        long[] bits = new long[Segments.BATCH / Long.SIZE];
        int[] places = new int[width > Long.BYTES ? capacity : 0];
        TupleBatch kept = TupleBatch.allocate(rows(), width, operation);
        return (fromRow, count, withPayloads) -> {
            kept.size = Bitmap.readAll(bitmaps, fromRow, count, bits);
            kept.firstRow = fromRow;
            if (kept.size == 0) {
                return kept;
            }
            TupleBatch batch = all.read(fromRow, count, withPayloads);
            if (kept.size == count) {
                return batch;
            }
            if (width > Long.BYTES) {
                return kept.pick(batch, places, Bitmap.list(bits, count, places), width, withPayloads);
            }
            Compaction.of(width).pick(count).keep(batch.keys, batch.firstKey, count, bits, kept.keys, 0, capacity);
            if (withPayloads) {
                Compaction ofInts = Compaction.of(Integer.BYTES).pick(count);
                ofInts.keep(batch.payloads, batch.firstPayload, count, bits, kept.payloads, 0, capacity);
            }
            return kept;
        };
    }
}

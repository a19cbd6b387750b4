package io.lanework.joins.internal.keys;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.TupleBatch;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.scan.Compaction;
import io.lanework.kernels.internal.work.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A source that leaves out some of the tuples of another.
 *
 * @param newSelector called once by each worker
 */
public record FilteringSource(TupleSource input, Function<Operation, Selector> newSelector) implements TupleSource {
    private static final int BATCHES_TRIED = 16;

    /** Decides which tuples of a batch stay. */
    public interface Selector {
        /** Sets the bit of each tuple to keep, clears the others, and returns how many it set. */
        int select(TupleBatch batch, long[] bits);
    }

    /** Leaves out the rows that a null keeps from matching. */
    static TupleSource withoutNulls(TupleSource input, JoinSide side, List<KeyCondition> keys) {
        List<Bitmap> validities = new ArrayList<>();
        for (KeyCondition key : keys) {
            Bitmap validity = key.columns().on(side).validity();
            if (validity != null && !key.matchesNulls()) {
                validities.add(validity);
            }
        }
        Bitmap[] bitmaps = validities.toArray(new Bitmap[0]);
        return bitmaps.length == 0
                ? input
                : new FilteringSource(input, _ -> (batch, bits) -> selectPresent(bitmaps, batch, bits));
    }

    private static int selectPresent(Bitmap[] validities, TupleBatch batch, long[] bits) {
        int present = 0;
        for (int i = 0; i < batch.size; i += Long.SIZE) {
            long word = -1;
            for (Bitmap validity : validities) {
                word &= validity.word(batch.firstRow + i, Math.min(Long.SIZE, batch.size - i));
            }
            bits[i / Long.SIZE] = word;
            present += Long.bitCount(word);
        }
        return present;
    }

    /** The share of the rows that pass, in a few batches from all over. */
    public double passRate(Operation operation) {
        Reader reader = open(operation);
        long tried = 0;
        long passed = 0;
        for (long batch = 0; batch < BATCHES_TRIED; batch++) {
            int first = (int) (batch * rows() / BATCHES_TRIED);
            tried += Segments.batch(first, rows());
            passed += reader.keys(first, Segments.batch(first, rows())).size;
        }
        return (double) passed / tried;
    }

    @Override
    public int rows() {
        return input.rows();
    }

    @Override
    public int keyWidth() {
        return input.keyWidth();
    }

    @Override
    public Reader open(Operation operation) {
        Reader all = input.open(operation);
        Selector selector = newSelector.apply(operation);
        int width = keyWidth();
        int capacity = Segments.batch(0, rows());
        long[] bits = new long[Segments.BATCH / Long.SIZE];
        TupleBatch kept = new TupleBatch();
        kept.keys = operation.memory.allocate((long) capacity * width);
        kept.payloads = operation.memory.allocate((long) capacity * Integer.BYTES);
        return (fromRow, count, withPayloads) -> {
            TupleBatch batch = all.read(fromRow, count, withPayloads);
            kept.size = selector.select(batch, bits);
            if (kept.size == batch.size) {
                return batch;
            }
            Compaction.of(width).pick(count).keep(batch.keys, batch.firstKey, batch.size, bits, kept.keys, 0, capacity);
            if (withPayloads) {
                Compaction ofInts = Compaction.of(Integer.BYTES).pick(count);
                ofInts.keep(batch.payloads, batch.firstPayload, batch.size, bits, kept.payloads, 0, capacity);
            }
            kept.firstRow = batch.firstRow;
            return kept;
        };
    }
}

package io.lanework.joins.internal.keys;

import io.lanework.joins.JoinSide;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.scan.Scan;
import java.util.Arrays;

/** Normalized keys that are packed or hashed from their columns, a batch at a time. */
record ComputedKeys(NormalizedKey normalized, JoinSide side, int rows) implements TupleSource {
    /** Stands for null in a hash. A key with this very value collides with it, which the filter stage sorts out. */
    private static final long NULL_IN_HASH = 0x6A09E667F3BCC909L;

    @Override
    public int keyWidth() {
        return normalized.width();
    }

    @Override
    public Reader open(Operation operation) {
        return new ComputingReader(operation);
    }

    private final class ComputingReader implements Reader {
        private final KeyColumnReader[] readers =
                new KeyColumnReader[normalized.keys().size()];
        private final KeyBatch keys = new KeyBatch(rows);
        private final TupleBatch batch;

        ComputingReader(Operation operation) {

            Arrays.setAll(readers, key -> new KeyColumnReader(normalized.keys().get(key), side, operation));
            batch = TupleBatch.allocate(rows, normalized.width(), operation);
        }

        @Override
        public TupleBatch read(int fromRow, int count, boolean withPayloads) {
            if (withPayloads) {
                Scan.of(Integer.BYTES).pick(count).sequence(fromRow, count, batch.payloads, 0);
            }
            keys.selectFrom(fromRow, count);
            Arrays.fill(keys.packed, 0, count, 0);
            for (int key = 0; key < readers.length; key++) {
                if (normalized.isPacked()) {
                    NormalizedKey.BitField field = normalized.fields().get(key);
                    readers[key].read(keys, field.nullCode());
                    keys.pack(field.least(), 0, field.bits());
                } else {
                    readers[key].read(keys, NULL_IN_HASH);
                    hash(keys.packed, keys.values, count);
                }
            }
            // Fields count from zero, but algorithms sort keys as signed numbers.
            long sign = 1L << (Byte.SIZE * normalized.width() - 1);
            for (int i = 0; i < count; i++) {
                keys.packed[i] ^= sign;
            }
            keys.store(keys.packed, batch.keys, normalized.width(), 0);
            batch.firstRow = fromRow;
            batch.size = count;
            return batch;
        }

        /** Scrambles the hash so far and adds the key. Tables and partitions scramble the last key in turn. */
        private static void hash(long[] packed, long[] values, int count) {
            for (int i = 0; i < count; i++) {
                long hash = (packed[i] ^ (packed[i] >>> 32)) * 0x9E3779B97F4A7C15L;
                packed[i] = (hash ^ (hash >>> 29)) * 0xBF58476D1CE4E5B9L + values[i];
            }
        }
    }
}

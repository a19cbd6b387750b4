package io.lanework.joins.internal.keys;

import io.lanework.joins.JoinSide;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.TupleBatch;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Words that are packed or hashed a batch at a time, in loops over arrays that C2 vectorizes by itself. */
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
        private final int capacity = Segments.batch(0, rows);
        private final KeyColumnReader[] readers =
                new KeyColumnReader[normalized.keys().size()];
        private final long[] values = new long[capacity];
        private final long[] packed = new long[capacity];
        private final int[] packedInts = new int[capacity];
        private final TupleBatch batch = new TupleBatch();

        ComputingReader(Operation operation) {
            Arrays.setAll(readers, key -> new KeyColumnReader(normalized.keys().get(key), side, operation));
            batch.keys = operation.allocate((long) capacity * normalized.width());
            batch.payloads = operation.allocate((long) capacity * Integer.BYTES);
        }

        @Override
        public TupleBatch tuples(int fromRow, int count) {
            Scan.of(Integer.BYTES).pick(count).sequence(fromRow, count, batch.payloads, 0);
            return keys(fromRow, count);
        }

        @Override
        public TupleBatch keys(int fromRow, int count) {
            Arrays.fill(packed, 0, count, 0);
            for (int key = 0; key < readers.length; key++) {
                if (normalized.isPacked()) {
                    NormalizedKey.BitField field = normalized.fields().get(key);
                    readers[key].read(fromRow, count, field.nullCode(), values);
                    pack(count, field.least(), field.bits());
                } else {
                    readers[key].read(fromRow, count, NULL_IN_HASH, values);
                    hash(count);
                }
            }
            storeSigned(count);
            batch.firstRow = fromRow;
            batch.size = count;
            return batch;
        }

        private void pack(int count, long least, int bits) {
            for (int i = 0; i < count; i++) {
                packed[i] = (packed[i] << bits) + values[i] - least;
            }
        }

        /** Scrambles the hash so far and adds the key. Tables and partitions scramble the last key in turn. */
        private void hash(int count) {
            for (int i = 0; i < count; i++) {
                long hash = (packed[i] ^ packed[i] >>> 32) * 0x9E3779B97F4A7C15L;
                packed[i] = (hash ^ hash >>> 29) * 0xBF58476D1CE4E5B9L + values[i];
            }
        }

        /** Fields count from zero, but algorithms sort words as signed numbers. */
        private void storeSigned(int count) {
            if (normalized.width() == Integer.BYTES) {
                for (int i = 0; i < count; i++) {
                    packedInts[i] = (int) packed[i] ^ Integer.MIN_VALUE;
                }
                MemorySegment.copy(packedInts, 0, batch.keys, Segments.INT, 0, count);
            } else {
                for (int i = 0; i < count; i++) {
                    packed[i] ^= Long.MIN_VALUE;
                }
                MemorySegment.copy(packed, 0, batch.keys, Segments.LONG, 0, count);
            }
        }
    }
}

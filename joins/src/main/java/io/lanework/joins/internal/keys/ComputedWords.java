package io.lanework.joins.internal.keys;

import io.lanework.joins.JoinSide;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Words that are packed or hashed a batch at a time, in loops over arrays that C2 vectorizes by itself. */
record ComputedWords(Word word, JoinSide side, int rows) implements Source {
    /** Stands for null in a hash. A key with this very value collides with it, which the filter stage sorts out. */
    private static final long NULL_IN_HASH = 0x6A09E667F3BCC909L;

    @Override
    public int keyWidth() {
        return word.width();
    }

    @Override
    public Reader open(Operation operation) {
        return new WordReader(operation);
    }

    private final class WordReader implements Reader {
        private final int capacity = Segments.batch(0, rows);
        private final Lane[] lanes = new Lane[word.keys().size()];
        private final long[] values = new long[capacity];
        private final long[] words = new long[capacity];
        private final int[] narrowWords = new int[capacity];
        private final Batch batch = new Batch();

        WordReader(Operation operation) {
            Arrays.setAll(lanes, key -> new Lane(word.keys().get(key), side, operation));
            batch.keys = operation.allocate((long) capacity * word.width());
            batch.payloads = operation.allocate((long) capacity * Integer.BYTES);
        }

        @Override
        public Batch tuples(int fromRow, int count) {
            Scan.of(Integer.BYTES).pick(count).sequence(fromRow, count, batch.payloads, 0);
            return keys(fromRow, count);
        }

        @Override
        public Batch keys(int fromRow, int count) {
            Arrays.fill(words, 0, count, 0);
            for (int key = 0; key < lanes.length; key++) {
                if (word.isPacked()) {
                    Word.Field field = word.fields().get(key);
                    lanes[key].read(fromRow, count, field.nullCode(), values);
                    pack(count, field.least(), field.bits());
                } else {
                    lanes[key].read(fromRow, count, NULL_IN_HASH, values);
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
                words[i] = (words[i] << bits) + values[i] - least;
            }
        }

        /** Scrambles the hash so far and adds the key. Tables and partitions scramble the last key in turn. */
        private void hash(int count) {
            for (int i = 0; i < count; i++) {
                long hash = (words[i] ^ words[i] >>> 32) * 0x9E3779B97F4A7C15L;
                words[i] = (hash ^ hash >>> 29) * 0xBF58476D1CE4E5B9L + values[i];
            }
        }

        /** Fields count from zero, but algorithms sort words as signed numbers. */
        private void storeSigned(int count) {
            if (word.width() == Integer.BYTES) {
                for (int i = 0; i < count; i++) {
                    narrowWords[i] = (int) words[i] ^ Integer.MIN_VALUE;
                }
                MemorySegment.copy(narrowWords, 0, batch.keys, Segments.INT, 0, count);
            } else {
                for (int i = 0; i < count; i++) {
                    words[i] ^= Long.MIN_VALUE;
                }
                MemorySegment.copy(words, 0, batch.keys, Segments.LONG, 0, count);
            }
        }
    }
}

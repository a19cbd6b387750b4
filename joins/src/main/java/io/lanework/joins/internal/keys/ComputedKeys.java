package io.lanework.joins.internal.keys;

import io.lanework.hash.internal.HashSpec;
import io.lanework.hash.internal.RowHasher;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.KeyPacker;
import io.lanework.kernels.internal.key.KeyReader;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import java.io.Reader;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Normalized keys that are made from their columns, a batch at a time.
 *
 * @param ids those of the rows, if the columns hold only some of a side
 */
record ComputedKeys(
        NormalizedKey normalized,
        List<CodedColumn> columns,
        int rows,
        @Nullable MemorySegment ids) implements TupleSource {
    /** Stands for null in a hash. A key with this very value collides with it, which the filter stage sorts out. */
    private static final long NULL_IN_HASH = 0x6A09E667F3BCC909L;

    @Override
    public int keyWidth() {
        return normalized.width();
    }

    @Override
    public Reader open(Operation operation) {
        TupleBatch tuples = TupleBatch.allocate(rows, keyWidth(), operation);
        KeyBatch batch = new KeyBatch(rows);

        Workers.BatchTask writer = normalized.isTheColumn()
                ? reading(tuples, operation)
                : normalized.isPacked()
                        ? packing(batch, tuples.keys, operation)
                        : normalized.isExact()
                                ? inlining(batch, tuples.keys, operation)
                                : hashing(batch, tuples.keys, operation);
        return (fromRow, count, withPayloads) -> {
            if (ids != null) {
                tuples.payloads = ids;
                tuples.firstPayload = fromRow;
            } else if (withPayloads) {
                KeyBatch.sequence(fromRow, count, tuples.payloads);
            }
            writer.run(fromRow, count);
            tuples.firstRow = fromRow;
            tuples.size = count;
            return tuples;
        };
    }

    private Workers.BatchTask reading(TupleBatch tuples, Operation operation) {
        ColumnWindow window = new ColumnWindow(columns.getFirst().data(), operation);
        tuples.keys = window.memory();
        return (first, count) -> tuples.firstKey = window.read(first, count);
    }

    private Workers.BatchTask packing(KeyBatch batch, MemorySegment out, Operation operation) {
        KeyPacker packer = new KeyPacker(columns, batch, operation);
        // Fields count from zero, but algorithms sort keys as signed numbers.
        long sign = 1L << (Byte.SIZE * keyWidth() - 1);
        return (first, count) -> {
            packer.pack(normalized.fields(), (int) first, count, null);
            for (int i = 0; i < count; i++) {
                batch.packed[i] ^= sign;
            }
            batch.store(batch.packed, out, keyWidth(), 0);
        };
    }

    private Workers.BatchTask inlining(KeyBatch batch, MemorySegment out, Operation operation) {
        KeyReader[] readers = new KeyReader[columns.size()];
        Arrays.setAll(readers, key -> new KeyReader(columns.get(key), operation));
        return (first, count) -> {
            batch.selectFrom((int) first, count);
            long byteOffset = 0;
            for (int key = 0; key < readers.length; key++) {
                int words = normalized.words().get(key);
                readers[key].write(batch, words, out, byteOffset, keyWidth());
                byteOffset += (long) words * Long.BYTES;
            }
        };
    }

    /** Hashes the codes, since those know the join's rule for floats. A value that is wider than a code is hashed first. */
    private Workers.BatchTask hashing(KeyBatch batch, MemorySegment out, Operation operation) {
        List<KeyCondition> keys = normalized.keys();
        @Nullable RowHasher[] hashers = new RowHasher[keys.size()];
        for (int key = 0; key < hashers.length; key++) {
            hashers[key] = keys.get(key).columns().fitInLong()
                    ? null
                    : new RowHasher(HashSpec.DEFAULT, columns.get(key).data(), operation);
        }
        return (first, count) -> {
            batch.selectFrom((int) first, count);
            Arrays.fill(batch.packed, 0, count, 0);
            for (int key = 0; key < hashers.length; key++) {
                RowHasher hasher = hashers[key];
                if (hasher == null) {
                    columns.get(key).read(batch);
                } else {
                    hasher.hash((int) first, count, 0, out, 0);
                    Segments.copy(out, Segments.LONG, 0, batch.values, 0, count);
                }
                if (keys.get(key).matchesNulls()) {
                    batch.loadValidity(columns.get(key).data().validity());
                    Bitmap.fillNulls(batch.present, batch.values, count, NULL_IN_HASH);
                }
                hash(batch.packed, batch.values, count);
            }
            batch.store(batch.packed, out, Long.BYTES, 0);
        };
    }

    /** Scrambles the hash so far and adds the key. Tables and partitions scramble the last key in turn. */
    private static void hash(long[] packed, long[] values, int count) {
        for (int i = 0; i < count; i++) {
            long hash = (packed[i] ^ (packed[i] >>> 32)) * 0x9E3779B97F4A7C15L;
            packed[i] = (hash ^ (hash >>> 29)) * 0xBF58476D1CE4E5B9L + values[i];
        }
    }
}

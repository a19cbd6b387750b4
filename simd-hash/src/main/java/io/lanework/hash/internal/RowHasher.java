package io.lanework.hash.internal;

import io.lanework.hash.internal.function.Blend;
import io.lanework.hash.internal.function.BytesKernel;
import io.lanework.hash.internal.function.HashFunction;
import io.lanework.hash.internal.function.WordKernel;
import io.lanework.hash.internal.input.DecimalRows;
import io.lanework.hash.internal.input.FixedWidthRows;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.StringRows;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Hashes one column for one worker, up to {@link Segments#BATCH} rows at a time, into native memory.
 *
 * <p>A null row's result depends on its seed alone. The named functions leave the seed as it is. The default hash
 * scrambles it, so that (null, 1) and (1, null) differ.
 */
public final class RowHasher {
    private static final long NULL_SEED = 0xA4093822299F31D0L;

    private final HashFunction function;
    private final Values values;
    private final @Nullable Bitmap validity;
    private final long[] present;
    private final MemorySegment nullHashes;

    public RowHasher(HashSpec spec, ColumnData column, Operation operation) {
        function = spec.function();
        if (column.type() == ColumnType.BINARY) {
            values = new Varying(new StringRows(column, operation), function.newBytesKernel());
        } else if (spec.readsAsDecimal(column.type())) {
            values = new Varying(new DecimalRows(column, 0, operation), function.newBytesKernel());
        } else if (spec == HashSpec.KAFKA && column.isNarrow()) {
            values = new Varying(
                    new DecimalRows(column, Math.max(1, column.width()), operation), function.newBytesKernel());
        } else {
            FixedWidthRows words = new FixedWidthRows(column, spec.rewrite(column.type()), operation);
            values = new Fixed(words, function.words(words.width()));
        }
        validity = column.validity();
        int nullable = validity == null ? 0 : Segments.batch(0, column.size());
        present = new long[Math.ceilDiv(nullable, Long.SIZE)];
        nullHashes = operation.memory.allocate((long) nullable * function.width());
    }

    /** Whether {@link #hash} takes any number of rows at once, because it reads them where they lie. */
    boolean isUnbuffered() {
        return validity == null
                && values instanceof Fixed fixed
                && fixed.words().isUnbuffered();
    }

    /** Writes the hash of each row under one seed, from index {@code at} on. */
    public void hash(int fromRow, int count, long seed, MemorySegment hashes, long at) {
        if (values instanceof Fixed(FixedWidthRows words, KernelDispatch<WordKernel> kernel)
                && !hasNulls(fromRow, count)) {
            kernel.pick(count).hash(words.memory(), words.read(fromRow, count), count, seed, hashes, at);
        } else {
            Blend.of(function.width()).pick(count).fill(seed, count, hashes, at);
            chain(fromRow, count, hashes, at);
        }
    }

    /** Replaces each of {@code hashes}, from index {@code at} on, by the hash of its row seeded by it. */
    public void chain(int fromRow, int count, MemorySegment hashes, long at) {
        if (!hasNulls(fromRow, count)) {
            values.chain(fromRow, count, hashes, at);
            return;
        }
        if (function == HashFunction.DEFAULT) {
            function.words(Long.BYTES).pick(count).hash(hashes, at, count, NULL_SEED, nullHashes, 0);
        } else {
            Segments.copy(hashes, at, nullHashes, 0, count, function.width());
        }
        values.chain(fromRow, count, hashes, at);
        Blend.of(function.width()).pick(count).replaceNulls(present, count, nullHashes, hashes, at);
    }

    private boolean hasNulls(int fromRow, int count) {
        return validity != null && validity.read(fromRow, count, present) < count;
    }

    /** Hashes rows with no regard to nulls. */
    private interface Values {
        void chain(int fromRow, int count, MemorySegment hashes, long at);
    }

    private record Fixed(FixedWidthRows words, KernelDispatch<WordKernel> kernel) implements Values {
        @Override
        public void chain(int fromRow, int count, MemorySegment hashes, long at) {
            kernel.pick(count).chain(words.memory(), words.read(fromRow, count), count, hashes, at);
        }
    }

    private record Varying(ByteRows rows, BytesKernel kernel) implements Values {
        @Override
        public void chain(int fromRow, int count, MemorySegment hashes, long at) {
            rows.load(fromRow, count);
            while (rows.next()) {
                kernel.chain(rows, rows.from, rows.to, hashes, at);
            }
        }
    }
}

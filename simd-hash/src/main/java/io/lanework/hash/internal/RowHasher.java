package io.lanework.hash.internal;

import io.lanework.hash.internal.function.BytesKernel;
import io.lanework.hash.internal.function.HashFunction;
import io.lanework.hash.internal.function.WordKernel;
import io.lanework.hash.internal.input.FixedWidthRows;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.kernels.internal.select.DictionaryGather;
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
    private @Nullable BytesKernel bytesKernel;

    // The rows are read by one of these three.
    private final @Nullable FixedWidthRows words;
    private final @Nullable ByteRows strings;
    private final @Nullable DictionaryGather ready;
    private final @Nullable Bitmap validity;
    private final long[] present;
    private final MemorySegment nullHashes;

    public RowHasher(HashSpec spec, ColumnData column, Operation operation) {
        this(spec, column, null, operation);
    }

    /** @param hashed what {@link #hashEntries} has made of the column; only {@link #hash} may be called then, with that seed */
    public RowHasher(HashSpec spec, ColumnData column, @Nullable ColumnData hashed, Operation operation) {
        function = spec.function();

        ready = hashed == null ? null : new DictionaryGather(hashed, Segments.batch(0, hashed.size()), operation);
        strings = ready == null ? spec.readAsStrings(column, operation) : null;
        words = ready == null && strings == null
                ? new FixedWidthRows(column, spec.formOf(column.type()), operation)
                : null;
        validity = column.validity();
        int nullable = validity == null ? 0 : Segments.batch(0, column.size());
        present = new long[Math.ceilDiv(nullable, Long.SIZE)];
        nullHashes = operation.memory.allocate((long) nullable * function.width());
    }

    /** Hashes the entries that a dictionary of strings uses, and returns each row's hash; or null for any other column. */
    public static @Nullable ColumnData hashEntries(HashSpec spec, ColumnData column, long seed, Operation operation) {
        Dictionary dictionary = column.dictionaryOrNull();
        if (dictionary == null
                || column.type() != ColumnType.BINARY
                || dictionary.entries().size() > column.size()) {
            return null;
        }
        ColumnData compact = Dictionary.compact(column, operation);
        if (compact.dictionaryOrNull() == null) {
            return null;
        }
        ColumnData entries = compact.entries();
        int width = spec.function().width();
        MemorySegment hashes = operation.spill().allocate((long) entries.size() * width);
        operation.workers.forEachChunk(entries.size(), operation.workers.countFor(entries.size()), (_, from, to) -> {
            RowHasher hasher = new RowHasher(spec, entries, operation);
            operation.workers.forEachBatch(from, to, (row, count) -> hasher.hash((int) row, count, seed, hashes, row));
        });
        return compact.withEntries(ColumnData.of(width == Long.BYTES ? ColumnType.LONG : ColumnType.INT, hashes));
    }

    /** Whether {@link #hash} takes any number of rows at once, because it reads them where they lie. */
    boolean isUnbuffered() {
        return validity == null && words != null && words.isUnbuffered();
    }

    /** Writes the hash of each row under one seed, from index {@code at} on. */
    public void hash(int fromRow, int count, long seed, MemorySegment hashes, long at) {
        if (words != null && !hasNulls(fromRow, count)) {
            function.words(words.width())
                    .pick(count)
                    .hash(words.memory(), words.read(fromRow, count), count, seed, hashes, at);
        } else if (ready != null && !hasNulls(fromRow, count)) {
            chainValues(fromRow, count, hashes, at);
        } else {
            WordKernel.fill(seed, function.width(), count, hashes, at);
            chain(fromRow, count, hashes, at);
        }
    }

    /** Replaces each of {@code hashes}, from index {@code at} on, by the hash of its row seeded by it. */
    public void chain(int fromRow, int count, MemorySegment hashes, long at) {
        if (!hasNulls(fromRow, count)) {
            chainValues(fromRow, count, hashes, at);
            return;
        }
        if (function == HashFunction.DEFAULT) {
            function.words(Long.BYTES).pick(count).hash(hashes, at, count, NULL_SEED, nullHashes, 0);
        } else {
            Segments.copy(hashes, at, nullHashes, 0, count, function.width());
        }
        chainValues(fromRow, count, hashes, at);
        Scan.of(function.width()).pick(count).replaceNulls(present, count, nullHashes, hashes, at);
    }

    private boolean hasNulls(int fromRow, int count) {
        return validity != null && validity.read(fromRow, count, present) < count;
    }

    /** Hashes rows with no regard to nulls. */
    private void chainValues(int fromRow, int count, MemorySegment hashes, long at) {
        if (words != null) {
            function.words(words.width())
                    .pick(count)
                    .chain(words.memory(), words.read(fromRow, count), count, hashes, at);
        } else if (ready != null) {
            ready.read(fromRow, count, hashes.asSlice(at * function.width()));
        } else if (strings != null) {
            bytesKernel = bytesKernel == null ? function.newBytesKernel() : bytesKernel;
            strings.load(fromRow, count);
            while (bytesKernel.takesGaps() ? strings.nextWithGaps() : strings.next()) {
                bytesKernel.chain(strings, strings.from, strings.to, hashes, at);
            }
        }
    }
}

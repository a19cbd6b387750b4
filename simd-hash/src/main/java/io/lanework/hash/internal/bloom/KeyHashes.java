package io.lanework.hash.internal.bloom;

import io.lanework.hash.internal.HashSpec;
import io.lanework.hash.internal.RowHasher;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.Compaction;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One worker's batch of hashes for a Bloom filter: those of a column's values, or a column of ready ones. */
public final class KeyHashes {
    // Either the one hashes the values, or the other shows the ready hashes.
    private final @Nullable RowHasher hasher;
    private final NativeWindow window;

    private final @Nullable Bitmap validity;
    private final long[] present = new long[Segments.BATCH / Long.SIZE];

    /** Takes native hashes. */
    public interface Inserter {
        void insert(MemorySegment hashes, long first, int count);
    }

    private KeyHashes(ColumnData keys, @Nullable RowHasher hasher, Operation operation) {
        this.hasher = hasher;
        long bytes = (long) Segments.batch(0, keys.size()) * Long.BYTES;
        window = new NativeWindow(
                hasher == null ? keys.values() : operation.memory.allocate(bytes), Long.BYTES, operation);
        validity = keys.validity();
    }

    /**
     * Returns what makes each worker's.
     *
     * @param areReady whether the column has hashes; values are hashed as Parquet does, by XXH64 with seed 0
     */
    public static Supplier<KeyHashes> of(ColumnData keys, boolean areReady, Operation operation) {
        ColumnData hashed = RowHasher.hashEntries(HashSpec.XXH64, keys, 0, operation);
        return () -> new KeyHashes(
                keys, areReady ? null : new RowHasher(HashSpec.XXH64, keys, hashed, operation), operation);
    }

    /** Brings the hashes of a batch into the window, and returns the index of the first. */
    private long load(long fromRow, int count) {
        if (hasher == null) {
            return window.read(fromRow, count);
        }
        hasher.hash((int) fromRow, count, 0, window.memory(), 0);
        return 0;
    }

    /** Hands on the hashes of those rows that are not null. */
    public void insert(Inserter filter, long from, long to, Operation operation) {
        MemorySegment memory = window.memory();
        operation.workers.forEachBatch(from, to, (fromRow, count) -> {
            long first = load(fromRow, count);
            int kept = validity == null ? count : validity.read(fromRow, count, present);
            if (kept < count) {
                Compaction.of(Long.BYTES).pick(count).keep(memory, 0, count, present, memory, 0, count);
            }
            filter.insert(memory, first, kept);
        });
    }

    /** As {@link SplitBlocks#probe}, for rows. No null is found. */
    public int probe(SplitBlocks filter, long fromRow, int count, long[] found) {
        int passed = filter.probe(window.memory(), load(fromRow, count), count, found);
        if (validity != null && validity.read(fromRow, count, present) < count) {
            for (int word = 0; word * Long.SIZE < count; word++) {
                passed -= Long.bitCount(found[word] & ~present[word]);
                found[word] &= present[word];
            }
        }
        return passed;
    }
}

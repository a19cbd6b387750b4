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
import org.jspecify.annotations.Nullable;

/** One worker's batch of hashes for a Bloom filter: those of a column's values, or a column of ready ones. */
public final class KeyHashes {
    private final Loader loader;
    private final MemorySegment memory;
    private final @Nullable Bitmap validity;
    private final long[] present = new long[Segments.BATCH / Long.SIZE];

    /** Takes native hashes. */
    public interface Inserter {
        void insert(MemorySegment hashes, long first, int count);
    }

    private KeyHashes(Loader loader, MemorySegment memory, @Nullable Bitmap validity) {
        this.loader = loader;
        this.memory = memory;
        this.validity = validity;
    }

    /** Hashes values as Parquet does: XXH64 of their plain bytes, with seed 0. */
    public static KeyHashes ofValues(ColumnData keys, Operation operation) {
        RowHasher hasher = new RowHasher(HashSpec.XXH64, keys, operation);
        MemorySegment memory = operation.memory.allocate((long) Segments.batch(0, keys.size()) * Long.BYTES);
        Loader loader = (fromRow, count) -> {
            hasher.hash((int) fromRow, count, 0, memory, 0);
            return 0;
        };
        return new KeyHashes(loader, memory, keys.validity());
    }

    /** Takes longs without nulls as they are. */
    public static KeyHashes ready(ColumnData hashes, Operation operation) {
        NativeWindow window = new NativeWindow(hashes.values(), Long.BYTES, operation);
        return new KeyHashes(window::read, window.memory(), null);
    }

    /** Hands on the hashes of those rows that are not null. */
    public void insert(Inserter filter, long from, long to, Operation operation) {
        operation.workers.forEachBatch(from, to, (fromRow, count) -> {
            long first = loader.load(fromRow, count);
            int kept = validity == null ? count : validity.read(fromRow, count, present);
            if (kept < count) {
                Compaction.of(Long.BYTES).pick(count).keep(memory, 0, count, present, memory, 0, count);
            }
            filter.insert(memory, first, kept);
        });
    }

    /** As {@link SplitBlocks#probe}, for rows. No null is found. */
    public int probe(SplitBlocks filter, long fromRow, int count, long[] found) {
        int passed = filter.probe(memory, loader.load(fromRow, count), count, found);
        if (validity != null && validity.read(fromRow, count, present) < count) {
            for (int word = 0; word * Long.SIZE < count; word++) {
                passed -= Long.bitCount(found[word] & ~present[word]);
                found[word] &= present[word];
            }
        }
        return passed;
    }

    private interface Loader {
        /** Brings the hashes of a batch into memory, and returns the index of the first. */
        long load(long fromRow, int count);
    }
}

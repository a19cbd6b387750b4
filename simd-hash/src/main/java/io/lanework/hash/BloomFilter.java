package io.lanework.hash;

import static io.lanework.hash.internal.bloom.BloomKernel.BLOCK_BYTES;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.bloom.KeyHashes;
import io.lanework.hash.internal.bloom.SplitBlocks;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.CallGuard;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A split-block Bloom filter whose bitset is the same as Parquet's. It never misses a key that was inserted, and lets a
 * small share of others pass.
 *
 * <p>Keys are hashed as Parquet does, by the bytes that the column stores. So an int differs from the same long, and 0.0
 * from -0.0. Nulls are never inserted or found. For other rules, or keys of several columns, pass ready hashes, such as
 * those of {@link Hashes#defaultHash}.
 *
 * <p>A filter is a view of the caller's memory. Any number of threads may probe it while none changes it; other calls
 * that overlap throw {@link java.util.ConcurrentModificationException}. One call shares a long column among the workspace's threads.
 */
public final class BloomFilter {
    private final MemorySegment bitset;
    private final SplitBlocks blocks;
    private final CallGuard guard = new CallGuard("the filter", "only probes may overlap", () -> {});

    private BloomFilter(MemorySegment bitset) {
        this.bitset = bitset;
        blocks = new SplitBlocks(bitset);
    }

    /**
     * Returns the size of the smallest bitset that meets a rate. It is a power of two, as some Parquet readers demand.
     *
     * @param distinctKeys how many different keys will be inserted
     * @param falsePositiveRate the share of other keys that may be expected to pass, between 0 and 1
     * @throws IllegalArgumentException if that takes more than 32 GiB
     */
    public static long bytesFor(long distinctKeys, double falsePositiveRate) {
        Arguments.inRange("distinctKeys", distinctKeys, 0, Long.MAX_VALUE);
        if (!(falsePositiveRate > 0 && falsePositiveRate < 1)) {
            throw new IllegalArgumentException(
                    "falsePositiveRate is " + falsePositiveRate + ", but must lie between 0 and 1, such as 0.01");
        }
        for (long bytes = BLOCK_BYTES; bytes <= SplitBlocks.MAX_BYTES; bytes *= 2) {
            if (SplitBlocks.falsePositiveRate(distinctKeys, bytes) <= falsePositiveRate) {
                return bytes;
            }
        }
        throw new IllegalArgumentException("distinctKeys is " + distinctKeys + ", which at a falsePositiveRate of "
                + falsePositiveRate + " takes more than " + SplitBlocks.MAX_BYTES + " bytes; allow a higher rate");
    }

    /** {@return an empty filter of {@link #bytesFor} bytes, in memory from {@code allocator}} */
    public static BloomFilter create(long distinctKeys, double falsePositiveRate, SegmentAllocator allocator) {
        // An allocator need not clear its memory.
        return wrap(allocator
                .allocate(bytesFor(distinctKeys, falsePositiveRate), BLOCK_BYTES)
                .fill((byte) 0));
    }

    /**
     * Returns a filter that reads and writes {@code bitset} where it lies. Only native or mapped memory is worked on with
     * vectors, so copy a heap bitset that will see many keys.
     *
     * @param bitset whole blocks of 32 bytes, up to 32 GiB: all zero, or those that follow the header in a Parquet file
     */
    public static BloomFilter wrap(MemorySegment bitset) {
        Arguments.count("bitset", bitset, BLOCK_BYTES);
        Arguments.inRange("the size of bitset", bitset.byteSize(), BLOCK_BYTES, SplitBlocks.MAX_BYTES);
        return new BloomFilter(bitset);
    }

    /** {@return the memory of this filter, not a copy} */
    public MemorySegment bitset() {
        return bitset;
    }

    /** Adds the keys that are not null. */
    public void insert(Column keys) {
        insert(keys, Workspace.temporary());
    }

    /** Adds the keys that are not null. After a failure, some of them may have been added. */
    public void insert(Column keys, Workspace workspace) {
        insert("keys", keys, false, workspace);
    }

    /** Adds keys by their hashes, which are longs. All 64 bits must be well mixed. */
    public void insertHashes(MemorySegment hashes, Workspace workspace) {
        insert("hashes", columnOf(hashes), true, workspace);
    }

    /** As {@link #probe(Column, MemorySegment, Workspace)}, on the calling thread. */
    public int probe(Column keys, MemorySegment bitmap) {
        return probe(keys, bitmap, Workspace.temporary());
    }

    /**
     * Tells which keys may have been inserted.
     *
     * @param bitmap gets one bit a row, low bit first, set if the key may be present; the rest of the last byte is cleared
     * @return the number of bits set
     */
    public int probe(Column keys, MemorySegment bitmap, Workspace workspace) {
        return probe("keys", keys, false, bitmap, workspace);
    }

    /** As {@link #probe(Column, MemorySegment, Workspace)}, for hashes such as {@link #insertHashes} takes. */
    public int probeHashes(MemorySegment hashes, MemorySegment bitmap, Workspace workspace) {
        return probe("hashes", columnOf(hashes), true, bitmap, workspace);
    }

    private static Column columnOf(MemorySegment hashes) {
        Arguments.rows("hashes", hashes, Long.BYTES);
        return Column.ofLongs(hashes);
    }

    private void insert(String name, Column keys, boolean areReady, Workspace workspace) {
        try (var _ = guard.exclusive();
                Operation operation = Operation.begin(workspace)) {
            ColumnData column = ColumnData.openEncoded(name, keys, operation);
            Arguments.writable("bitset", bitset);
            operation.workers.checkAccessible("bitset", bitset);
            column.checkApart(name, "bitset", bitset);
            Supplier<KeyHashes> hashes = KeyHashes.of(column, areReady, operation);
            // Workers would only pass the lines of a small filter to and fro.
            int workers =
                    bitset.byteSize() <= operation.caches().level2() ? 1 : operation.workers.countFor(column.size());
            if (workers == 1) {
                hashes.get().insert(blocks::insert, 0, column.size(), operation);
                return;
            }
            operation.workers.forEachChunk(column.size(), workers, (part, from, to) -> {
                SplitBlocks.Filler filler = blocks.newFiller(operation);
                hashes.get().insert(filler::insert, from, to, operation);
                filler.flush();
            });
        }
    }

    private int probe(String name, Column keys, boolean areReady, MemorySegment bitmap, Workspace workspace) {
        try (var _ = guard.shared();
                Operation operation = Operation.begin(workspace)) {
            KeyColumns key = new KeyColumns(name, List.of(ColumnData.openEncoded(name, keys, operation)));
            MemorySegment output = key.output("bitmap", bitmap, 1, Math.ceilDiv(key.size(), Byte.SIZE), operation);
            operation.workers.checkAccessible("bitset", bitset);
            Arguments.disjoint("bitmap", output, "bitset", bitset);
            AtomicInteger passed = new AtomicInteger();
            Supplier<KeyHashes> newHashes = KeyHashes.of(key.column(0), areReady, operation);
            key.forEachBatch(operation, () -> {
                KeyHashes hashes = newHashes.get();
                long[] found = new long[Segments.BATCH / Long.SIZE];
                return (first, count) -> {
                    passed.addAndGet(hashes.probe(blocks, first, count, found));
                    write(found, count, output, first / Byte.SIZE);
                };
            });
            return passed.get();
        }
    }

    private static void write(long[] words, int bits, MemorySegment bitmap, long byteOffset) {
        int whole = bits / Long.SIZE;
        Segments.copy(words, 0, bitmap, Segments.LONG, byteOffset, whole);
        for (int bit = whole * Long.SIZE; bit < bits; bit += Byte.SIZE) {
            bitmap.set(Segments.BYTE, byteOffset + bit / Byte.SIZE, (byte) (words[whole] >>> bit));
        }
    }

    @Override
    public String toString() {
        return "BloomFilter[bytes=" + bitset.byteSize() + "]";
    }
}

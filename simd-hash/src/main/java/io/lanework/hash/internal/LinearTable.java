package io.lanework.hash.internal;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/**
 * A map from int or long keys to non-negative ints, by linear probing over buckets of one cache line. This object is one
 * worker's handle on the table's memory, which others may share. It works a batch at a time: hash all keys, fetch all
 * buckets, then compare.
 */
public final class LinearTable {
    /** Differs from the seed that joins partition by, so that a partition's keys spread over its whole table. */
    private static final long SEED = 0x2545F4914F6CDD1DL;

    private final int keyWidth;
    private final long cacheBytes;
    private final int[] homes;
    private MemorySegment memory = MemorySegment.NULL;
    private int buckets;

    @SuppressWarnings("unused") // a store that keeps C2 from dropping the reads that fetch buckets
    private int touched;

    public LinearTable(int keyWidth, long largestBatch, Operation operation) {
        this.keyWidth = keyWidth;
        cacheBytes = operation.caches().level2() * Long.getLong("touch", 1);
        homes = new int[Segments.batch(0, largestBatch)];
    }

    /** The memory for {@code keys} keys. Buckets are then 40% full, and about one key in a hundred overflows. */
    public static long bytesFor(long keys, int keyWidth) {
        return (keys * Long.getLong("load", 250) / 100 / BucketKernel.slots(keyWidth) + 1) * BucketKernel.BYTES;
    }

    /** Empties a table, or the part of it from one bucket to another. */
    public static void clear(MemorySegment memory) {
        memory.fill((byte) -1);
    }

    /** Points this handle at a table of {@link #bytesFor} bytes. */
    public void use(MemorySegment table) {
        memory = table;
        buckets = (int) (table.byteSize() / BucketKernel.BYTES);
    }

    /** Adds each absent key with its value, and gives a present key's value back in its place. Returns the keys added. */
    public int insert(MemorySegment keys, long first, int count, int[] values) {
        return locate(keys, first, count).insert(memory, keys, first, count, homes, values);
    }

    /** As {@link #insert}, but absent keys get the values from {@code next} on, in turn. */
    public int number(MemorySegment keys, long first, int count, int next, int[] values) {
        return locate(keys, first, count).number(memory, keys, first, count, homes, next, values);
    }

    /** As {@link #insert}, while other threads insert through handles of their own. */
    public int insertShared(MemorySegment keys, long first, int count, int[] values) {
        return locate(keys, first, count).insertLatched(memory, keys, first, count, homes, values);
    }

    /** Writes each key's value, or a negative number if it is absent. Returns whether all are present. */
    public boolean find(MemorySegment keys, long first, int count, int[] values) {
        return locate(keys, first, count).find(memory, keys, first, count, homes, values) >= 0;
    }

    private BucketKernel locate(MemorySegment keys, long first, int count) {
        Mixer.of(keyWidth).pick(count).homes(keys, first, count, SEED, buckets, homes);
        BucketKernel kernel = BucketKernel.of(keyWidth).pick(count);
        if (memory.byteSize() > cacheBytes) {
            touched += kernel.touch(memory, homes, count);
        }
        return kernel;
    }
}

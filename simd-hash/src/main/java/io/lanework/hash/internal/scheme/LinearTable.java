package io.lanework.hash.internal.scheme;

import io.lanework.hash.internal.Mixer;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * The {@link TableHandle} that probes linearly over buckets of one cache line. For each batch it hashes all keys, fetches all
 * buckets, and then compares.
 */
public final class LinearTable implements TableHandle {
    private final int keyWidth;
    private final long cacheBytes;
    private int[] homes = {};
    private MemorySegment memory = MemorySegment.NULL;
    private int buckets;
    private long seed;
    private boolean isShared;

    public LinearTable(int keyWidth, Operation operation) {
        this(keyWidth, operation.caches().level2());
    }

    /** @param cacheBytes the size up to which a table stays in the cache */
    LinearTable(int keyWidth, long cacheBytes) {
        this.keyWidth = keyWidth;
        this.cacheBytes = cacheBytes;
    }

    /** The memory for {@code keys} keys. Buckets are then 40% full, and about one key in a hundred overflows. */
    public static long bytesFor(long keys, int keyWidth) {
        return (keys * 5 / 2 / BucketKernel.slots(keyWidth) + 1) * BucketKernel.BYTES;
    }

    /** Empties a table, or the part of it from one bucket to another. */
    public static void clear(MemorySegment memory) {
        memory.fill((byte) -1);
    }

    @Override
    public void use(TableMemory table) {
        use(table.memory, table.seed, table.isShared());
    }

    /** Points this handle at a table of {@link #bytesFor} bytes that no {@link TableBuilder} built. */
    public void use(MemorySegment table) {
        use(table, TableMemory.FIRST_SEED, false);
    }

    void use(MemorySegment table, long tableSeed, boolean shared) {
        isShared = shared;
        seed = tableSeed;
        memory = table;
        buckets = (int) (table.byteSize() / BucketKernel.BYTES);
    }

    @Override
    public int insert(MemorySegment keys, long first, int count, int[] values) {
        BucketKernel kernel = locate(keys, first, count);
        return isShared
                ? kernel.insertLatched(memory, keys, first, count, homes, values)
                : kernel.insert(memory, keys, first, count, homes, values);
    }

    @Override
    public boolean find(MemorySegment keys, long first, int count, int[] values) {
        return locate(keys, first, count).find(memory, keys, first, count, homes, values);
    }

    private BucketKernel locate(MemorySegment keys, long first, int count) {
        homes = homes.length < count ? new int[Segments.roomFor(count)] : homes;
        Mixer.of(keyWidth).pick(count).homes(keys, first, count, seed, buckets, homes);

        if (memory.byteSize() > cacheBytes) {
            Prefetch.slots(memory, homes, count, BucketKernel.BYTES, 0);
        }
        return BucketKernel.of(keyWidth).pick(count);
    }
}

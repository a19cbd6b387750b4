package io.lanework.hash.internal.bloom;

import static io.lanework.hash.internal.bloom.BloomKernel.BLOCK_BYTES;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A Bloom filter in given memory, which is empty when all zero. It takes batches of 64-bit hashes in native memory; both
 * halves of a hash must be well mixed. Any number of threads may probe it while none inserts.
 */
public final class SplitBlocks {
    /** The greatest power of two whose blocks an int can count. */
    public static final long MAX_BYTES = (long) BLOCK_BYTES << 30;

    /** Enough that two workers seldom want the same stripe, and few enough that a filler's queues stay in L1. */
    private static final int STRIPES = 16;

    private static final int QUEUE = 128;

    private final MemorySegment bitset;
    private final Object[] latches = new Object[STRIPES];

    /** Takes a whole number of blocks, at least one. */
    public SplitBlocks(MemorySegment bitset) {
        this.bitset = bitset;
        Arrays.setAll(latches, stripe -> new Object());
    }

    /** The share of absent keys that pass. The keys in a block follow Poisson's law, and each sets 8 bits of 8 * 32. */
    public static double falsePositiveRate(long keys, long bytes) {
        double mean = (double) keys * BLOCK_BYTES / bytes;
        if (mean > 512) {
            return 1; // to within a millionth
        }
        double rate = 0;
        double share = Math.exp(-mean);
        for (int load = 1; load < 2 * mean + 64; load++) {
            share *= mean / load;
            rate += share * Math.pow(1 - Math.pow(31 / 32.0, load), 8);
        }
        return rate;
    }

    /** Inserts while no other thread does. */
    public void insert(MemorySegment hashes, long first, int count) {
        kernel(count).insert(bitset, hashes, first, count);
    }

    /** As {@link BloomKernel#probe}. Returns how many of the hashes may be present. */
    public int probe(MemorySegment hashes, long first, int count, long[] found) {
        kernel(count).probe(bitset, hashes, first, count, found);
        int passed = 0;
        for (int i = 0; i < count; i += Long.SIZE) {
            passed += Long.bitCount(found[i >>> 6]);
        }
        return passed;
    }

    private BloomKernel kernel(int count) {
        return bitset.isNative() ? BloomKernel.dispatch().pick(count) : BloomKernel.ON_HEAP;
    }

    public Filler newFiller(Operation operation) {
        return new Filler(operation);
    }

    /**
     * One worker's way to insert while others do. Vectors cannot be stored atomically, so it queues hashes by the stripe
     * of blocks that they fall in, and inserts a full queue under that stripe's latch.
     */
    public final class Filler {
        private final long blocks = bitset.byteSize() / BLOCK_BYTES;
        private final int stripeShift = Bitmap.bitsFor((blocks - 1) / STRIPES);
        private final int[] lengths = new int[STRIPES];
        private final MemorySegment queues;

        private Filler(Operation operation) {
            queues = operation.memory.allocate((long) STRIPES * QUEUE * Long.BYTES);
        }

        /** Inserts hashes, at the latest by {@link #flush}. */
        public void insert(MemorySegment hashes, long first, int count) {
            hashes = Segments.asNative(hashes);
            MemorySegment out = Segments.asNative(queues);
            for (int i = 0; i < count; i++) {
                long hash = NativeMemory.getLong(hashes, (first + i) * Long.BYTES);
                int stripe = (int) (BloomKernel.blockOf(hash, blocks) >>> stripeShift);
                int length = lengths[stripe]++;
                NativeMemory.setLong(out, ((long) stripe * QUEUE + length) * Long.BYTES, hash);
                if (length == QUEUE - 1) {
                    drain(stripe);
                }
            }
        }

        public void flush() {
            for (int stripe = 0; stripe < STRIPES; stripe++) {
                drain(stripe);
            }
        }

        private void drain(int stripe) {
            synchronized (latches[stripe]) {
                SplitBlocks.this.insert(queues, (long) stripe * QUEUE, lengths[stripe]);
            }
            lengths[stripe] = 0;
        }
    }
}

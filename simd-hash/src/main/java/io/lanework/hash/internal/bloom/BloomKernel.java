package io.lanework.hash.internal.bloom;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/**
 * Kernels for a split-block Bloom filter, as Parquet defines it. A block is eight ints. The high half of a hash picks the
 * block, and the low half one bit in each of its ints: the top five bits of its product with that int's salt.
 */
public interface BloomKernel {
    int BLOCK_BYTES = 32;

    /** The kernel for a bitset on the heap. Hashes are always in native memory. */
    BloomKernel ON_HEAP = new HeapBloom();

    static KernelDispatch<BloomKernel> dispatch() {
        return NativeBloom.DISPATCH;
    }

    static int[] salts() {
        return new int[] {0x47B6137B, 0x44974D91, 0x8824AD5B, 0xA2B7289D, 0x705495C7, 0x2DF1424B, 0x9EFC4947, 0x5C6BFB31
        };
    }

    static long blockOf(long hash, long blocks) {
        return ((hash >>> 32) * blocks) >>> 32;
    }

    void insert(MemorySegment bitset, MemorySegment hashes, long first, int count);

    /** Sets bit {@code i} of {@code found} if hash {@code first + i} may be present, and clears the other bits of its word. */
    void probe(MemorySegment bitset, MemorySegment hashes, long first, int count, long[] found);

    static void warmUp(BloomKernel kernel, WarmUpData data, int count) {
        kernel.insert(data.spare, data.random, 0, count);
        kernel.probe(data.spare, data.random, 0, 2 * count, data.longs(0));
    }
}

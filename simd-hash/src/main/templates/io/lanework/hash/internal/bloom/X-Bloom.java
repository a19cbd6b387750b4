// #variants type=long memory=Native,Heap
package io.lanework.hash.internal.bloom;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** A scalar {@link BloomKernel}. Each kind of memory has a class of its own, so that neither slows the other. */
final class $memory$Bloom implements BloomKernel {
    private static final int[] SALTS = BloomKernel.salts();

    // #if memory=Native
    static final KernelDispatch<BloomKernel> DISPATCH = new KernelDispatch<>(
            "Bloom filter", new NativeBloom(), () -> new VectorBloom(), BloomKernel::warmUp, CpuFeature.INT_SHUFFLES);
    // #end

    // Two ints of a block at a time, as a long.
    static {
        $define(bit, hash, lane, (((int) hash * SALTS[lane]) >>> 27));
        $define(bitsOf, hash, pair, ((1L << $bit(hash, 2 * pair)) | (1L << 32 << $bit(hash, 2 * pair + 1))));
    }

    @Override
    public void insert(MemorySegment bitset, MemorySegment hashes, long first, int count) {
        // #if memory=Native
        $asNative(bitset);
        // #end
        $asNative(hashes);
        long blocks = bitset.byteSize() / BLOCK_BYTES;
        for (int i = 0; i < count; i++) {
            long hash = $get(hashes, first + i);
            long at = 4 * BloomKernel.blockOf(hash, blocks);
            // #for pair<4
            bitset.set(
                    Segments.LONG,
                    8 * (at + $pair$),
                    bitset.get(Segments.LONG, 8 * (at + $pair$)) | $bitsOf(hash, $pair$));
            // #end
        }
    }

    @Override
    public void probe(MemorySegment bitset, MemorySegment hashes, long first, int count, long[] found) {
        // #if memory=Native
        $asNative(bitset);
        // #end
        $asNative(hashes);
        long blocks = bitset.byteSize() / BLOCK_BYTES;
        for (int start = 0; start < count; start += Long.SIZE) {
            long word = 0;
            for (int i = start, end = Math.min(count, start + Long.SIZE); i < end; i++) {
                long hash = $get(hashes, first + i);
                long at = 4 * BloomKernel.blockOf(hash, blocks);
                long missing = 0;
                // #for pair<4
                missing |= ~bitset.get(Segments.LONG, 8 * (at + $pair$)) & $bitsOf(hash, $pair$);
                // #end
                word |= Bits.oneIfNegative(~missing & (missing - 1)) << i;
            }
            found[start >>> 6] = word;
        }
    }
}

// #variants type=long
package io.lanework.hash.internal.bloom;

import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import io.lanework.kernels.internal.jit.Bits;
import jdk.incubator.vector.VectorSpecies;

/** The vector {@link BloomKernel}. A block is one vector of 256 bits, or two of 128. No branch depends on the data. */
final class VectorBloom implements BloomKernel {
    private static final boolean HALVES = Species.BITS == 128;
    private static final VectorSpecies<Integer> PART = HALVES ? Species.INTS : IntVector.SPECIES_256;
    private static final IntVector ONES = IntVector.broadcast(PART, 1);
    private static final IntVector SALTS = IntVector.fromArray(PART, BloomKernel.salts(), 0);
    private static final IntVector BACK_SALTS = IntVector.fromArray(PART, BloomKernel.salts(), HALVES ? 4 : 0);

    static {
        $define(bitsOf, hash, salts, ONES.lanewise(LSHL, salts.mul((int) hash).lanewise(LSHR, 27)));
        $define(
                part,
                bitset,
                at,
                $exact(IntVector, PART, IntVector.fromMemorySegment(PART, bitset, at, Segments.ORDER)));
        $define(
                add,
                bitset,
                hash,
                at,
                salts,
                $part(bitset, at).or($bitsOf(hash, salts)).intoMemorySegment(bitset, at, Segments.ORDER));
        $define(
                missing,
                bitset,
                hash,
                at,
                salts,
                $part(bitset, at).and($bitsOf(hash, salts)).eq(0).toLong());
    }

    @Override
    public void insert(MemorySegment bitset, MemorySegment hashes, long first, int count) {
        $asNative(bitset, hashes);
        long blocks = bitset.byteSize() / BLOCK_BYTES;
        for (int i = 0; i < count; i++) {
            long hash = $get(hashes, first + i);
            long block = BloomKernel.blockOf(hash, blocks) * BLOCK_BYTES;
            $add(bitset, hash, block, SALTS);
            if (HALVES) {
                $add(bitset, hash, block + 16, BACK_SALTS);
            }
        }
    }

    @Override
    public void probe(MemorySegment bitset, MemorySegment hashes, long first, int count, long[] found) {
        for (int i = 0; i < count; i += Long.SIZE) {
            found[i >>> 6] = probeWord(bitset, hashes, first + i, Math.min(Long.SIZE, count - i));
        }
    }

    private static long probeWord(MemorySegment bitset, MemorySegment hashes, long first, int count) {
        $asNative(bitset, hashes);
        long blocks = bitset.byteSize() / BLOCK_BYTES;
        long word = 0;
        for (int i = 0; i < count; i++) {
            long hash = $get(hashes, first + i);
            long block = BloomKernel.blockOf(hash, blocks) * BLOCK_BYTES;
            long lanes = $missing(bitset, hash, block, SALTS)
                    | (HALVES ? $missing(bitset, hash, block + 16, BACK_SALTS) : 0);
            word |= Bits.oneIfNegative(lanes - 1) << i;
        }
        return word;
    }
}

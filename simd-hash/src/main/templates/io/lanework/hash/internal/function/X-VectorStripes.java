// #variants type=long storage=array
package io.lanework.hash.internal.function;

/** The vector {@link Stripes}: a sum to a lane. */
final class VectorStripes extends Stripes {
    private static final int LANES = Species.LONGS.length();
    private static final VectorShuffle<Long> NEIGHBOURS = VectorShuffle.fromOp(Species.LONGS, lane -> lane ^ 1);

    @Override
    void add(MemorySegment data, long start, int stripes, long[] keys, int firstKey, long[] sums) {
        $standAlone();
        data = Segments.asNative(data);
        for (int i = 0; i < SUMS; i += LANES) {
            LongVector sum = $load(sums, i);
            long at = start + 8L * i;
            for (int key = firstKey + i, end = key + stripes; key != end; key++, at += STRIPE) {
                LongVector words = $exact(
                        LongVector,
                        Species.LONGS,
                        LongVector.fromMemorySegment(Species.LONGS, data, at, Segments.ORDER));
                LongVector keyed = words.lanewise(VectorOperators.XOR, $load(keys, key));
                LongVector product = keyed.and(0xFFFFFFFFL).mul(keyed.lanewise(VectorOperators.LSHR, 32));
                sum = sum.add(words.rearrange(NEIGHBOURS).add(product));
            }
            $store(sums, i, sum);
        }
    }
}

// #variants type=int,long
package io.lanework.hash.internal.scheme;

/** The vector {@link PackedKernel} for $type$ keys. */
final class Vector$Type$Packed extends $Type$Packed {
    private static final int LANES = Species.LONGS.length();

    @Override
    public void decode(long[] fetched, int count, long limit, int[] values, long[] further) {
        $standAlone();
        int start = 0;
        for (int end = count & -Long.SIZE; start < end; start += Long.SIZE) {
            for (int i = 0; i < Long.SIZE; i += LANES) {
                LongVector entry =
                        $exact(LongVector, Species.LONGS, LongVector.fromArray(Species.LONGS, fetched, start + i));
                VectorMask<Long> own = entry.compare(VectorOperators.ULT, limit);
                LongVector value = entry.or(~1L).blend(entry.lanewise(VectorOperators.LSHR, 1), own);
                $exact(IntVector, Species.HALF_INTS, value.convertShape(VectorOperators.L2I, Species.HALF_INTS, 0))
                        .intoArray(values, start + i);
            }
            long word = 0;
            for (int i = 0; i < Long.SIZE; i += 2 * LANES) {
                word |= $exact(IntVector, Species.INTS, IntVector.fromArray(Species.INTS, values, start + i))
                                .eq(~1)
                                .toLong()
                        << i;
            }
            further[start >>> 6] = word;
        }
        decodeFrom(start, fetched, count, limit, values, further);
    }
}

// #variants type=int,long
package io.lanework.hash.internal;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

/** The vector {@link Mixer} of $type$s. */
final class Vector$Type$Mixer extends $Type$Mixer {
    private static final int LANES = $SPECIES$.length();

    // #if type=int
    private static final VectorMask<Integer> ODD_LANES = VectorMask.fromLong(Species.INTS, 0xAAAA);
    // #end

    @Override
    public void mix(MemorySegment keys, long first, int count, long seed, MemorySegment out, long at) {
        $asNative(keys, out);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            $Vector$ hash = $load(keys, first + i).lanewise(XOR, $narrow$seed);
            hash = hash.lanewise(XOR, hash.lanewise(LSHR, SHIFT_1)).mul(FACTOR_1);
            $store(out, at + i, hash.lanewise(XOR, hash.lanewise(LSHR, SHIFT_2)).mul(FACTOR_2));
        }
        super.mix(keys, first + i, count - i, seed, out, at + i);
    }

    @Override
    public void homes(MemorySegment keys, long first, int count, long seed, int buckets, int[] homes) {
        if (count < LANES) {
            super.homes(keys, first, count, seed, buckets, homes);
            return;
        }
        $asNative(keys);
        for (int next = 0; next < count; next += LANES) {
            int i = Math.min(next, count - LANES); // the last vector overlaps the one before
            $Vector$ hash = $load(keys, first + i).lanewise(XOR, $narrow$seed);
            hash = hash.lanewise(XOR, hash.lanewise(LSHR, SHIFT_1)).mul(FACTOR_1);
            hash = hash.lanewise(XOR, hash.lanewise(LSHR, SHIFT_2)).mul(FACTOR_2);
            // #if type=int
            // There is no high multiply of ints, so even and odd lanes are multiplied apart, as longs.
            LongVector pairs = $asLongs(hash);
            LongVector even = pairs.and(0xFFFFFFFFL).mul(buckets).lanewise(LSHR, 32);
            LongVector odd = pairs.lanewise(LSHR, 32).mul(buckets);
            $asInts(even).blend($asInts(odd), ODD_LANES).intoArray(homes, i);
            // #else
            $toInts(hash.lanewise(LSHR, 32).mul(buckets).lanewise(LSHR, 32)).intoArray(homes, i);
            // #end
        }
    }

    @Override
    public void distances(MemorySegment keys, long first, int count, long least, int slots, int[] distances) {
        if (count < LANES) {
            super.distances(keys, first, count, least, slots, distances);
            return;
        }
        $standAlone();
        $asNative(keys);
        $type$ origin = $narrow$least ^ $Box$.MIN_VALUE;
        $type$ beyond = slots ^ $Box$.MIN_VALUE;
        for (int next = 0; next < count; next += LANES) {
            int i = Math.min(next, count - LANES);
            $toInts($load(keys, first + i).sub(origin).min(beyond).lanewise(XOR, $Box$.MIN_VALUE))
                    .intoArray(distances, i);
        }
    }
}

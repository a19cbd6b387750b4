// #variants type=int,long Word=Int,Long
package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Species;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;

/** The vector {@link PackKernel} for $type$ keys in $Word$ words. */
final class Vector$Type$In$Word$Words extends $Type$In$Word$Words {
    private static final int LANES = Species.LONGS.length();
    private static final LongVector IOTA = LongVector.zero(Species.LONGS).addIndex(1);

    @Override
    public void pack(MemorySegment keys, long first, int count, WordLayout layout, MemorySegment words) {
        long least = layout.least();
        int shift = layout.shift();
        int positionBits = layout.positionBits();
        $asNative(keys, words);
        LongVector positions = IOTA.add(layout.sign() + first);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            LongVector leading = $loadWide(keys, first + i).sub(least).lanewise(VectorOperators.LSHR, shift);
            LongVector word =
                    leading.lanewise(VectorOperators.LSHL, positionBits).add(positions);
            $storeWide$Word$(words, first + i, word);
            positions = positions.add(LANES);
        }
        super.pack(keys, first + i, count - i, layout, words);
    }

    @Override
    public void unpack(MemorySegment words, long first, int count, WordLayout layout, Tuples out) {
        long sign = layout.sign();
        long least = layout.least();
        int positionBits = layout.positionBits();
        MemorySegment keys = Segments.asNative(out.keys());
        MemorySegment positions = Segments.asNative(out.payloads());
        $asNative(words);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            LongVector word = $loadWide$Word$(words, first + i).sub(sign);
            LongVector key = word.lanewise(VectorOperators.LSHR, positionBits).add(least);
            $storeWide(keys, first + i, key);
            $storeWideInt(positions, first + i, word.and((1L << positionBits) - 1));
        }
        super.unpack(words, first + i, count - i, layout, out);
    }
}

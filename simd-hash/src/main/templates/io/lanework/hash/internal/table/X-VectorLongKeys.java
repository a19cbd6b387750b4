// #variants type=int
package io.lanework.hash.internal.table;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Species;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The vector {@link LongKeys}. It takes four vectors at once, so that for most strings no branch depends on the length. */
final class VectorLongKeys extends LongKeys {
    private static final VectorSpecies<Byte> BYTES =
            Species.BITS == 128 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_256;

    private static final int LANES = BYTES.length();

    static {
        $define(
                bytesAt,
                data,
                at,
                $exact(ByteVector, BYTES, ByteVector.fromMemorySegment(BYTES, data, at, Segments.ORDER)));
    }

    @Override
    boolean areLongOnesEqual(
            MemorySegment a, long[] aStarts, MemorySegment b, long[] bStarts, long[] lengths, int count) {
        $asNative(a, b);
        long differences = 0;
        for (int i = 0; i < count; i++) {
            for (long left = lengths[i] < STEP ? 0 : lengths[i]; left != 0; ) {
                // #for step<4
                left -= LANES;
                left &= ~Bits.maskIfNegative(left);
                ByteVector bits$step$ =
                        $bytesAt(a, aStarts[i] + left).lanewise(VectorOperators.XOR, $bytesAt(b, bStarts[i] + left));
                // #end
                differences |= bits0.or(bits1)
                        .or(bits2.or(bits3))
                        .compare(VectorOperators.NE, (byte) 0)
                        .toLong();
            }
        }
        return differences == 0;
    }
}

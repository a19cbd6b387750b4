package io.lanework.hash.internal.function;

import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.simd.Species;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;

/** The vector {@link Modulo}. There is no high multiply of ints, so even and odd lanes are divided apart, as longs. */
final class VectorModulo extends Modulo {
    private static final int LANES = Species.INTS.length();

    @Override
    public void reduce(MemorySegment hashes, long at, int count, int bitsUsed, int divisor) {
        hashes = Segments.pin(hashes);
        // The mask changes nothing, but shows C2 that a multiply of 32 bits will do.
        LongVector reciprocal =
                LongVector.broadcast(Species.LONGS, reciprocal(divisor)).and(0xFFFFFFFFL);
        int shift = shift(divisor);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            long byteOffset = (at + i) * Integer.BYTES;
            IntVector hash = IntVector.fromMemorySegment(Species.INTS, hashes, byteOffset, Segments.ORDER)
                    .and(bitsUsed);
            IntVector sign = hash.lanewise(ASHR, 31);
            IntVector dividend = hash.lanewise(XOR, sign);
            LongVector pairs = dividend.reinterpretAsLongs();
            LongVector even = pairs.and(0xFFFFFFFFL).mul(reciprocal).lanewise(LSHR, shift);
            LongVector odd = pairs.lanewise(LSHR, 32).mul(reciprocal).lanewise(LSHR, shift);
            IntVector quotient = even.or(odd.lanewise(LSHL, 32)).reinterpretAsInts();
            IntVector rest = dividend.sub(quotient.mul(divisor));
            rest.lanewise(XOR, sign).add(sign.and(divisor)).intoMemorySegment(hashes, byteOffset, Segments.ORDER);
        }
        super.reduce(hashes, at + i, count - i, bitsUsed, divisor);
    }
}

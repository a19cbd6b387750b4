// #variants type=long
package io.lanework.hash.internal.function;

import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

/** The vector {@link Modulo}. There is no high multiply of ints, so even and odd lanes are divided apart, as longs. */
final class VectorModulo extends Modulo {
    private static final int LANES = Species.INTS.length();

    @Override
    public void reduce(MemorySegment hashes, long at, int count, int bitsUsed, int divisor) {
        $asNative(hashes);
        // The mask changes nothing, but shows C2 that a multiply of 32 bits will do.
        LongVector reciprocal = $broadcast(reciprocal(divisor)).and(0xFFFFFFFFL);
        int shift = shift(divisor);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            IntVector hash = $loadInt(hashes, at + i).and(bitsUsed);
            IntVector sign = hash.lanewise(ASHR, 31);
            IntVector dividend = hash.lanewise(XOR, sign);
            LongVector pairs = $asLongs(dividend);
            LongVector even = pairs.and(0xFFFFFFFFL).mul(reciprocal).lanewise(LSHR, shift);
            LongVector odd = pairs.lanewise(LSHR, 32).mul(reciprocal).lanewise(LSHR, shift);
            IntVector quotient = $asInts(even.or(odd.lanewise(LSHL, 32)));
            IntVector rest = dividend.sub(quotient.mul(divisor));
            $storeInt(hashes, at + i, rest.lanewise(XOR, sign).add(sign.and(divisor)));
        }
        super.reduce(hashes, at + i, count - i, bitsUsed, divisor);
    }
}

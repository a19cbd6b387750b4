// #variants type=int,long
package io.lanework.radix.internal;

/** The vector {@link DigitKernel} for $type$ keys. A last, overlapping vector stands in for a scalar tail. */
final class Vector$Type$DigitKernel extends $Type$DigitKernel {
    private static final int LANES = $SPECIES$.length();
    private static final int DIGIT_LANES = Species.INTS.length();
    private static final IntVector IOTA = IntVector.zero(Species.INTS).addIndex(1);

    @Override
    public void bits(MemorySegment keys, long first, int count, long base, int shift, int mask, int[] digits) {
        if (count < LANES) {
            super.bits(keys, first, count, base, shift, mask, digits);
            return;
        }
        $pin(keys);
        for (int next = 0; next < count; next += LANES) {
            int i = Math.min(next, count - LANES);
            $Vector$ digit = $load(keys, first + i)
                    .sub($narrow$base)
                    .lanewise(VectorOperators.LSHR, shift)
                    .and(mask);
            $toInts(digit).intoArray(digits, i);
        }
    }

    @Override
    public void cells(MemorySegment keys, long first, int count, long least, long greatest, int shift, int[] digits) {
        if (count < LANES) {
            super.cells(keys, first, count, least, greatest, shift, digits);
            return;
        }
        $pin(keys);
        for (int next = 0; next < count; next += LANES) {
            int i = Math.min(next, count - LANES);
            $Vector$ clamped = $load(keys, first + i).max($narrow$least).min($narrow$greatest);
            $toInts(clamped.sub($narrow$least).lanewise(VectorOperators.LSHR, shift))
                    .intoArray(digits, i);
        }
    }

    /** Increments of one counter wait for each other, so a frequent digit is spread over the spare counters. */
    @Override
    public void count(int[] digits, int count, int[] counters) {
        if (count < DIGIT_LANES) {
            super.count(digits, count, counters);
            return;
        }
        int frequent = digits[1] == digits[2] ? digits[1] : digits[0];
        if (IntVector.fromArray(Species.INTS, digits, 0).eq(frequent).trueCount() <= DIGIT_LANES / 2) {
            super.count(digits, count, counters);
            return;
        }
        int firstSpare = counters.length - SPARE_COUNTERS;
        IntVector spares = IOTA.add(firstSpare);
        for (int i = 0, end = count & -DIGIT_LANES; i < end; i += DIGIT_LANES) {
            IntVector digit = IntVector.fromArray(Species.INTS, digits, i);
            digit.blend(spares, digit.eq(frequent)).intoArray(digits, i);
        }
        super.count(digits, count, counters);
        for (int spare = firstSpare; spare < counters.length; spare++) {
            counters[frequent] += counters[spare];
            counters[spare] = 0;
        }
    }
}

// #variants type=int,long
package io.lanework.radix.internal;

import io.lanework.kernels.internal.jit.Platform;

/** The vector {@link DigitKernel} for $type$ keys. */
final class Vector$Type$DigitKernel extends $Type$DigitKernel {
    private static final int LANES = $SPECIES$.length();
    private static final int DIGIT_LANES = Species.INTS.length();

    private static final boolean CAN_COMPRESS = Platform.current().has(CpuFeature.COMPRESS);

    static {
        $define(ints, array, index, $exact(IntVector, Species.INTS, IntVector.fromArray(Species.INTS, array, index)));
    }

    @Override
    public void bits(MemorySegment keys, long first, int count, long base, int shift, int mask, int[] digits) {
        $standAlone();
        $asNative(keys);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            $Vector$ digit = $load(keys, first + i)
                    .sub($narrow$base)
                    .lanewise(VectorOperators.LSHR, shift)
                    .and(mask);
            $toInts(digit).intoArray(digits, i);
        }
        bitsFrom(i, keys, first, count, base, shift, mask, digits);
    }

    @Override
    public void cells(MemorySegment keys, long first, int count, long least, long greatest, int shift, int[] digits) {
        if (count < LANES) {
            super.cells(keys, first, count, least, greatest, shift, digits);
            return;
        }
        $asNative(keys);
        for (int next = 0; next < count; next += LANES) {
            int i = Math.min(next, count - LANES); // the last vector overlaps the one before
            $Vector$ clamped = $load(keys, first + i).max($narrow$least).min($narrow$greatest);
            $toInts(clamped.sub($narrow$least).lanewise(VectorOperators.LSHR, shift))
                    .intoArray(digits, i);
        }
    }

    @Override
    long match(int[] digits, int first, int mask, int wanted) {
        long word = 0;
        for (int i = 0; i < Long.SIZE; i += DIGIT_LANES) {
            word |= $ints(digits, first + i).and(mask).eq(wanted).toLong() << i;
        }
        return word;
    }

    @Override
    int dropAll(int digit, int[] digits, int count) {
        int kept = 0;
        int i = 0;
        for (int end = CAN_COMPRESS ? count & -DIGIT_LANES : 0; i < end; i += DIGIT_LANES) {
            IntVector next = $ints(digits, i);
            VectorMask<Integer> others = next.compare(VectorOperators.NE, digit);
            next.compress(others).intoArray(digits, kept);
            kept += others.trueCount();
        }
        return dropFrom(i, kept, digit, digits, count);
    }
}

// #variants type=int,long
package io.lanework.radix.internal;

/** The vector {@link DigitKernel} for $type$ keys. A last, overlapping vector stands in for a scalar tail. */
final class Vector$Type$DigitKernel extends $Type$DigitKernel {
    private static final int LANES = $SPECIES$.length();
    private static final int DIGIT_LANES = Species.INTS.length();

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

    /** Increments of one counter wait for each other, so a digit that most keys share is counted by comparing. */
    @Override
    public void count(int[] digits, int count, int[] counters) {
        int frequent = count < Long.SIZE ? -1 : frequent(digits);
        if (frequent < 0) {
            super.count(digits, count, counters);
            return;
        }
        int first = 0;
        for (int end = count & -Long.SIZE; first < end; first += Long.SIZE) {
            long same = equal(digits, first, frequent);
            counters[frequent] += Long.bitCount(same);
            for (long others = ~same; others != 0; others &= others - 1) {
                counters[digits[first + Long.numberOfTrailingZeros(others)]]++;
            }
        }
        for (; first < count; first++) {
            counters[digits[first]]++;
        }
    }

    /** Without a frequent digit, one scalar loop is fastest: its counting overlaps its wait for memory. */
    @Override
    public void countBits(
            MemorySegment keys, long first, int count, long base, int shift, int[] counters, int[] digits) {
        if (count >= Long.SIZE) {
            bits(keys, first, Long.SIZE, base, shift, counters.length - 1, digits);
            if (frequent(digits) >= 0) {
                bits(keys, first, count, base, shift, counters.length - 1, digits);
                count(digits, count, counters);
                return;
            }
        }
        super.countBits(keys, first, count, base, shift, counters, digits);
    }

    /** Returns the digit that over half of the first 64 have, or -1. It may overlook one. */
    private static int frequent(int[] digits) {
        int guess = digits[1] == digits[2] ? digits[1] : digits[0];
        return Long.bitCount(equal(digits, 0, guess)) > Long.SIZE / 2 ? guess : -1;
    }

    /** Returns a bit for each of 64 digits. */
    private static long equal(int[] digits, int first, int digit) {
        long word = 0;
        for (int i = 0; i < Long.SIZE; i += DIGIT_LANES) {
            word |= IntVector.fromArray(Species.INTS, digits, first + i)
                            .eq(digit)
                            .toLong()
                    << i;
        }
        return word;
    }

    @Override
    public void slots(int[] digits, int[] places, int count, int capacityBits, long[] late) {
        int last = (1 << capacityBits) - 1;
        int first = 0;
        for (int end = count & -Long.SIZE; first < end; first += Long.SIZE) {
            long word = 0;
            for (int i = 0; i < Long.SIZE; i += DIGIT_LANES) {
                IntVector place =
                        IntVector.fromArray(Species.INTS, places, first + i).min(last);
                word |= place.eq(last).toLong() << i;
                IntVector.fromArray(Species.INTS, digits, first + i)
                        .lanewise(VectorOperators.LSHL, capacityBits)
                        .add(place)
                        .intoArray(digits, first + i);
            }
            late[first >>> 6] = word;
        }
        slotsFrom(first, digits, places, count, capacityBits, late);
    }
}

// #variants type=int,long
package io.lanework.radix.internal;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link DigitKernel} for $type$ keys. */
class $Type$DigitKernel implements DigitKernel {
    static final KernelDispatch<DigitKernel> DISPATCH = new KernelDispatch<>(
            "$type$ digits",
            new $Type$DigitKernel(),
            () -> new Vector$Type$DigitKernel(),
            DigitKernel::warmUp,
            CpuFeature.$TYPE$_SHUFFLES);

    @Override
    public void bits(MemorySegment keys, long first, int count, long base, int shift, int mask, int[] digits) {
        bitsFrom(0, keys, first, count, base, shift, mask, digits);
    }

    static void bitsFrom(
            int from, MemorySegment keys, long first, int count, long base, int shift, int mask, int[] digits) {
        $asNative(keys);
        for (int i = from; i < count; i++) {
            $type$ shifted = ($get(keys, first + i) - $narrow$base) >>> shift;
            digits[i] = $toInt$shifted & mask;
        }
    }

    @Override
    public void cells(MemorySegment keys, long first, int count, long least, long greatest, int shift, int[] digits) {
        $asNative(keys);
        for (int i = 0; i < count; i++) {
            digits[i] = (int) ((Math.min(Math.max($get(keys, first + i), least), greatest) - least) >>> shift);
        }
    }

    @Override
    public final void searchUnsure(MemorySegment keys, long first, int count, RangeFunction ranges, int[] digits) {
        $asNative(keys);
        int start = 0;
        for (int end = count & -Long.SIZE; start < end; start += Long.SIZE) {
            for (long open = match(digits, start, RangeFunction.UNSURE, RangeFunction.UNSURE);
                    open != 0;
                    open &= open - 1) {
                int i = start + Long.numberOfTrailingZeros(open);
                digits[i] = ranges.search($get(keys, first + i), digits[i]);
            }
        }
        for (int i = start; i < count; i++) {
            digits[i] = ranges.search($get(keys, first + i), digits[i]);
        }
    }

    @Override
    public final void stepAll(MemorySegment keys, long first, int count, RangeFunction ranges, int step, int[] digits) {
        $asNative(keys);
        for (int i = 0; i < count; i++) {
            digits[i] = ranges.step($get(keys, first + i), digits[i], step);
        }
    }

    /** Increments of one counter wait for each other, so a digit that most keys share is counted by comparing. */
    @Override
    public final void count(int[] digits, int count, int[] counters) {
        if (count >= Long.SIZE) {
            int frequent = digits[1] == digits[2] ? digits[1] : digits[0];
            if (Long.bitCount(match(digits, 0, -1, frequent)) > Long.SIZE / 2) {
                int others = dropAll(frequent, digits, count);
                counters[frequent] += count - others;
                count = others;
            }
        }
        for (int i = 0; i < count; i++) {
            counters[digits[i]]++;
        }
    }

    /** Moves the other digits to the front, and returns their number. */
    int dropAll(int digit, int[] digits, int count) {
        return dropFrom(0, 0, digit, digits, count);
    }

    static int dropFrom(int from, int kept, int digit, int[] digits, int count) {
        for (int i = from; i < count; i++) {
            int next = digits[i];
            digits[kept] = next;
            kept += Bits.oneIfNegative(-(next ^ digit));
        }
        return kept;
    }

    /** Returns a bit for each of 64 digits, which is set if {@code digit & mask} is {@code wanted}. */
    long match(int[] digits, int first, int mask, int wanted) {
        long word = 0;
        for (int i = 0; i < Long.SIZE; i++) {
            word |= (long) Bits.oneIfNegative(((digits[first + i] & mask) ^ wanted) - 1) << i;
        }
        return word;
    }

    @Override
    public final boolean countIfSpread(MemorySegment keys, long first, int count, int shift, int[] counters) {
        $standAlone();
        $asNative(keys);
        if (count >= 3) {
            // #for i<3
            int digit$i$ = $toInt$($get(keys, first + $i$) >>> shift) & (counters.length - 1);
            // #end
            if (digit0 == digit1 || digit0 == digit2 || digit1 == digit2) {
                return false;
            }
        }
        for (int i = 0; i < count; i++) {
            counters[$toInt$($get(keys, first + i) >>> shift) & (counters.length - 1)]++;
        }
        return true;
    }

    /** Stores each value at its place in the output. */
    static void scatter(MemorySegment values, long first, int count, int[] places, MemorySegment out) {
        $asNative(values, out);
        for (int i = 0; i < count; i++) {
            $set(out, places[i], $get(values, first + i));
        }
    }
}

// #variants type=int,long
package io.lanework.sort.internal;

import io.lanework.kernels.internal.simd.Need;
import io.lanework.kernels.internal.simd.Twins;

/** The scalar {@link PackKernel} for $type$ keys. */
class $Type$Pack implements PackKernel {
    static final Twins<PackKernel> TWINS = new Twins<>(
            "$type$ packing", new $Type$Pack(), () -> new Vector$Type$Pack(), PackKernel::drill, Need.LONG_SHUFFLES);

    static final long LEAST_INT_TO_LEAST_LONG = Long.MIN_VALUE - Integer.MIN_VALUE;

    @Override
    public void pack(MemorySegment keys, long first, int count, Layout layout, MemorySegment words) {
        $pin(keys, words);
        for (int i = 0; i < count; i++) {
            $setLong(words, first + i, layout.word($get(keys, first + i), first + i));
        }
    }

    @Override
    public void positions(MemorySegment words, long first, int count, Layout layout, MemorySegment positions) {
        $pin(words, positions);
        int mask = layout.positionMask();
        for (int i = 0; i < count; i++) {
            $setInt(positions, first + i, (int) $getLong(words, first + i) & mask);
        }
    }

    @Override
    public void keys(MemorySegment words, long first, int count, Layout layout, MemorySegment keys) {
        $pin(words, keys);
        for (int i = 0; i < count; i++) {
            long above = ($getLong(words, first + i) ^ Long.MIN_VALUE) >>> layout.positionBits();
            $set(keys, first + i, $narrow$(layout.least() + above));
        }
    }

    @Override
    public void narrow(MemorySegment words, long first, int count, MemorySegment ints) {
        $pin(words, ints);
        for (int i = 0; i < count; i++) {
            $setInt(ints, first + i, (int) $getLong(words, first + i) + Integer.MIN_VALUE);
        }
    }

    @Override
    public void widen(MemorySegment ints, long first, int count, MemorySegment words) {
        $pin(ints, words);
        for (int i = 0; i < count; i++) {
            $setLong(words, first + i, $getInt(ints, first + i) + LEAST_INT_TO_LEAST_LONG);
        }
    }
}

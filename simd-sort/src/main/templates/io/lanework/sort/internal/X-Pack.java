// #variants type=int,long
package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link PackKernel} for $type$ keys. */
class $Type$Pack implements PackKernel {
    static final KernelDispatch<PackKernel> DISPATCH = new KernelDispatch<>(
            "$type$ packing",
            new $Type$Pack(),
            () -> new Vector$Type$Pack(),
            PackKernel::warmUp,
            CpuFeature.LONG_SHUFFLES);

    static final long LEAST_INT_TO_LEAST_LONG = Long.MIN_VALUE - Integer.MIN_VALUE;

    @Override
    public void pack(MemorySegment keys, long first, int count, WordLayout layout, MemorySegment words) {
        $asNative(keys, words);
        for (int i = 0; i < count; i++) {
            $setLong(words, first + i, layout.word($get(keys, first + i), first + i));
        }
    }

    @Override
    public void positions(MemorySegment words, long first, int count, WordLayout layout, MemorySegment positions) {
        $asNative(words, positions);
        int mask = layout.positionMask();
        for (int i = 0; i < count; i++) {
            $setInt(positions, first + i, (int) $getLong(words, first + i) & mask);
        }
    }

    @Override
    public void keys(MemorySegment words, long first, int count, WordLayout layout, MemorySegment keys) {
        $asNative(words, keys);
        for (int i = 0; i < count; i++) {
            long above = ($getLong(words, first + i) ^ Long.MIN_VALUE) >>> layout.positionBits();
            $set(keys, first + i, $narrow$(layout.least() + above));
        }
    }

    @Override
    public void narrow(MemorySegment words, long first, int count, MemorySegment ints) {
        $asNative(words, ints);
        for (int i = 0; i < count; i++) {
            $setInt(ints, first + i, (int) $getLong(words, first + i) + Integer.MIN_VALUE);
        }
    }

    @Override
    public void widen(MemorySegment ints, long first, int count, MemorySegment words) {
        $asNative(ints, words);
        for (int i = 0; i < count; i++) {
            $setLong(words, first + i, $getInt(ints, first + i) + LEAST_INT_TO_LEAST_LONG);
        }
    }
}

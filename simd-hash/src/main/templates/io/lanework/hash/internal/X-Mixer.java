// #variants type=int,long
package io.lanework.hash.internal;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link Mixer} of $type$s: MurmurHash3's finalizer, less its last step, which only helps the low bits. */
class $Type$Mixer implements Mixer {
    static final KernelDispatch<Mixer> DISPATCH = new KernelDispatch<>(
            "$type$ mixer",
            new $Type$Mixer(),
            () -> new Vector$Type$Mixer(),
            Mixer::warmUp,
            CpuFeature.LONG_SHUFFLES,
            CpuFeature.LONG_MULTIPLY);

    // #if type=int
    static final int SHIFT_1 = 16;
    static final int FACTOR_1 = 0x85EBCA6B;
    static final int SHIFT_2 = 13;
    static final int FACTOR_2 = 0xC2B2AE35;
    // #else
    static final int SHIFT_1 = 33;
    static final long FACTOR_1 = 0xFF51AFD7ED558CCDL;
    static final int SHIFT_2 = 33;
    static final long FACTOR_2 = 0xC4CEB9FE1A85EC53L;
    // #end

    @Override
    public void mix(MemorySegment keys, long first, int count, long seed, MemorySegment out, long at) {
        $asNative(keys, out);
        for (int i = 0; i < count; i++) {
            $type$ hash = $get(keys, first + i) ^ $narrow$seed;
            hash = (hash ^ (hash >>> SHIFT_1)) * FACTOR_1;
            $set(out, at + i, (hash ^ (hash >>> SHIFT_2)) * FACTOR_2);
        }
    }

    @Override
    public void homes(MemorySegment keys, long first, int count, long seed, int buckets, int[] homes) {
        $asNative(keys);
        for (int i = 0; i < count; i++) {
            $type$ hash = $get(keys, first + i) ^ $narrow$seed;
            hash = (hash ^ (hash >>> SHIFT_1)) * FACTOR_1;
            hash = (hash ^ (hash >>> SHIFT_2)) * FACTOR_2;
            // #if type=int
            homes[i] = (int) ((Integer.toUnsignedLong(hash) * buckets) >>> 32);
            // #else
            homes[i] = (int) (((hash >>> 32) * buckets) >>> 32);
            // #end
        }
    }

    /** With their sign bits flipped, a signed minimum does for unsigned numbers. */
    @Override
    public void distances(MemorySegment keys, long first, int count, long least, int slots, int[] distances) {
        $asNative(keys);
        $type$ origin = $narrow$least ^ $Box$.MIN_VALUE;
        $type$ beyond = slots ^ $Box$.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            distances[i] = $toInt$(Math.min($get(keys, first + i) - origin, beyond) ^ $Box$.MIN_VALUE);
        }
    }
}

package io.lanework.hash.internal;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/**
 * The kernel that scrambles keys one to one: equal keys stay equal, and different keys stay different. So a join can
 * partition by the bits of a scrambled key and compare it too, and need not carry both.
 */
public interface Mixer {
    static KernelDispatch<Mixer> of(int width) {
        return width == Integer.BYTES ? IntMixer.DISPATCH : LongMixer.DISPATCH;
    }

    /** Writes the scrambled {@code key ^ seed}, at the width of the key. Its top bits depend on all bits of the key. */
    void mix(MemorySegment keys, long first, int count, long seed, MemorySegment out, long at);

    /** Writes for each key a number below {@code buckets}, from the top bits of what {@link #mix} gives. */
    void homes(MemorySegment keys, long first, int count, long seed, int buckets, int[] homes);

    /** Writes each key's distance from {@code least}, or {@code slots} if it is below that key or at least so far above. */
    void distances(MemorySegment keys, long first, int count, long least, int slots, int[] distances);

    static void warmUp(Mixer kernel, WarmUpData data, int count) {
        kernel.mix(data.random, 0, 3 * count, 1, data.spare, 0);
        kernel.homes(data.random, 0, 3 * count, 1, 100, data.ints(0));
        kernel.distances(data.random, 0, 3 * count, 1, 100, data.ints(0));
    }
}

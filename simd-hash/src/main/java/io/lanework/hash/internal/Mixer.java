package io.lanework.hash.internal;

import io.lanework.kernels.internal.simd.DrillData;
import io.lanework.kernels.internal.simd.Twins;
import java.lang.foreign.MemorySegment;

/**
 * The kernel that scrambles keys one to one: equal keys stay equal, and different keys stay different. So a join can
 * partition by the bits of a scrambled key and compare it too, and need not carry both.
 */
public interface Mixer {
    static Twins<Mixer> of(int width) {
        return width == Integer.BYTES ? IntMixer.TWINS : LongMixer.TWINS;
    }

    /** Writes the scrambled {@code key ^ seed}, at the width of the key. Its top bits depend on all bits of the key. */
    void mix(MemorySegment keys, long first, int count, long seed, MemorySegment out, long at);

    /** Writes for each key a number below {@code buckets}, from the top bits of what {@link #mix} gives. */
    void homes(MemorySegment keys, long first, int count, long seed, int buckets, int[] homes);

    static void drill(Mixer kernel, DrillData data, int count) {
        kernel.mix(data.random, 0, 3 * count, 1, data.spare, 0);
        kernel.homes(data.random, 0, 3 * count, 1, 100, data.ints(0));
    }
}

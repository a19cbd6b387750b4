package io.lanework.kernels.internal.jit;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The made-up input and the room for output of a {@link KernelWarmUp}. It is allocated once, since a warm-up must not allocate. */
public final class WarmUpData {
    /** The size of each segment. */
    public static final int BYTES = 1 << 14;

    private static final int ARRAYS = 4;

    /** Random native bytes, which may be overwritten. */
    public final MemorySegment random = Arena.global().allocate(BYTES, 64);

    /** Native memory with any contents. */
    public final MemorySegment spare = Arena.global().allocate(BYTES, 64);

    private final long[] original = new long[BYTES / Long.BYTES];
    private final int[][] ints = new int[ARRAYS][Segments.BATCH];
    private final long[][] longs = new long[ARRAYS][Segments.BATCH];
    private final float[] floats = new float[Segments.BATCH];
    private final double[] doubles = new double[Segments.BATCH];

    WarmUpData() {
        SplittableRandom generator = new SplittableRandom(0);
        for (int i = 0; i < original.length; i++) {
            original[i] = generator.nextLong();
        }
    }

    void reset() {
        Segments.copy(original, 0, random, Segments.LONG, 0, original.length);
    }

    /** Returns one of four arrays that hold a batch, full of zeros. */
    public int[] ints(int number) {
        Arrays.fill(ints[number], 0);
        return ints[number];
    }

    /** Returns one of four arrays that hold a batch, full of zeros. */
    public long[] longs(int number) {
        Arrays.fill(longs[number], 0);
        return longs[number];
    }

    /** Returns the first of the {@link #ints} arrays, full of random bits. */
    public int[] randomInts() {
        Segments.copy(random, Segments.INT, 0, ints[0], 0, Segments.BATCH);
        return ints[0];
    }

    /** Returns the first of the {@link #longs} arrays, full of random bits. */
    public long[] randomLongs() {
        Segments.copy(random, Segments.LONG, 0, longs[0], 0, Segments.BATCH);
        return longs[0];
    }

    public float[] randomFloats() {
        Segments.copy(random, ValueLayout.JAVA_FLOAT, 0, floats, 0, Segments.BATCH);
        return floats;
    }

    public double[] randomDoubles() {
        Segments.copy(random, ValueLayout.JAVA_DOUBLE, 0, doubles, 0, Segments.BATCH);
        return doubles;
    }
}

package io.lanework.kernels.internal.simd;

import io.lanework.kernels.internal.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** Runs a vector kernel on made-up data, and times it against its twin to learn when C2 has compiled it. */
public final class Drill<K> {
    /** The size of the memory that a routine gets. */
    public static final int BYTES = 1 << 14;

    /** Calls every method of a kernel, with lengths that reach its rare branches: an unseen branch deoptimizes. */
    public interface Routine<K> {
        /**
         * Runs the kernel once.
         *
         * @param random {@link #BYTES} random bytes, which may be overwritten
         * @param spare as many bytes for output
         * @param count a length that varies from 1 to 256
         */
        void run(K kernel, MemorySegment random, MemorySegment spare, int count);
    }

    private static final int CALLS_A_ROUND = 8;
    private static final int ROUNDS_TO_PASS = 8;

    private final Routine<K> routine;
    private final K scalar;
    private final K vector;
    private final SplittableRandom lengths = new SplittableRandom(0);
    private final MemorySegment original =
            MemorySegment.ofArray(lengths.longs(BYTES / Long.BYTES).toArray());
    private long totalNanos;
    private int goodRounds;

    Drill(Routine<K> routine, K scalar, K vector) {
        this.routine = routine;
        this.scalar = scalar;
        this.vector = vector;
    }

    /** Runs both kernels a few times, and returns the nanoseconds that took. */
    long round() {
        long start = System.nanoTime();
        long scalarNanos = 0;
        long vectorNanos = 0;
        try (Arena confined = Arena.ofConfined()) {
            MemorySegment random = confined.allocate(BYTES, 64);
            MemorySegment spare = confined.allocate(BYTES, 64);
            for (int call = 0; call < CALLS_A_ROUND; call++) {
                int count = lengths.nextInt(1, 257);
                scalarNanos += time(scalar, random, spare, count);
                vectorNanos += time(vector, random, spare, count);
            }
        }
        // Boxed vectors lose by far more than this; a compiled kernel may lose a little on input this short.
        goodRounds = vectorNanos < scalarNanos * 5 / 4 ? goodRounds + 1 : 0;
        long nanos = System.nanoTime() - start;
        totalNanos += nanos;
        return nanos;
    }

    private long time(K kernel, MemorySegment random, MemorySegment spare, int count) {
        Segments.copy(original, 0, random, 0, BYTES, 1);
        long start = System.nanoTime();
        routine.run(kernel, random, spare, count);
        return System.nanoTime() - start;
    }

    boolean isPassed() {
        return goodRounds >= ROUNDS_TO_PASS;
    }

    long totalNanos() {
        return totalNanos;
    }

    K vector() {
        return vector;
    }
}

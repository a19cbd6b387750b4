package io.lanework.kernels.internal.jit;

import java.util.SplittableRandom;

/**
 * Runs a vector kernel on made-up data until C2 has compiled it. Before that, each vector is an object on the heap, so a
 * kernel that has stopped allocating is compiled, however busy the machine is. Where a thread's allocation is unknown, the
 * kernel must keep up with its scalar twin instead.
 */
public final class KernelWarmUp<K> {
    /**
     * Calls every vector method of a kernel, with lengths that reach its rare branches: an unseen branch deoptimizes. It
     * allocates no more than a few small objects.
     */
    public interface Routine<K> {
        /** Runs the kernel once, for a {@code count} that varies from 1 to 256. */
        void run(K kernel, WarmUpData data, int count);
    }

    /**
     * Each real call comes with this many times eight {@linkplain VectorKernel#idle idle} ones. With more, C2 would see too
     * little of the real ones, and take their code for rare.
     */
    private static final int IDLE_ROUNDS_PER_CALL = 6;

    /** With their idle calls, these pass the 5,000 after which the JVM hands a method to C2, unless that is busy. */
    static final int CALLS_TO_REACH_C2 = 140;

    /** Room for the small objects of a routine. Ten boxed vectors exceed it. */
    private static final int SLACK_BYTES = 400;

    /** Enough calls in a row to reach each method of any routine, and its rare branches. */
    private static final int CALLS_TO_PASS = 128;

    /** A round ends with the first call after this time, so that callers can spread the cost evenly. */
    private static final long ROUND_NANOS = 500_000;

    private final Routine<K> routine;
    private final K scalar;
    private final K vector;
    private final SplittableRandom counts = new SplittableRandom(0);
    private int calls;
    private int goodCalls;

    /** The times of the good calls in a row, where those are judged by the clock. */
    private long scalarNanos;

    private long vectorNanos;

    KernelWarmUp(Routine<K> routine, K scalar, K vector) {
        this.routine = routine;
        this.scalar = scalar;
        this.vector = vector;
    }

    /** Runs the kernel for a short while, and returns whether it is compiled. */
    boolean round(WarmUpData data) {
        long start = System.nanoTime();
        do {
            calls++;
            int count = counts.nextInt(1, 257);
            boolean good = HotSpot.allocatedBytes() >= 0 ? allocatesNothing(data, count) : keepsUp(data, count);
            goodCalls = good ? goodCalls + 1 : 0;
            for (int i = 0; i < IDLE_ROUNDS_PER_CALL; i++) {
                ((VectorKernel) vector).idle();
            }
        } while (goodCalls < CALLS_TO_PASS && System.nanoTime() - start < ROUND_NANOS);
        return goodCalls >= CALLS_TO_PASS;
    }

    private boolean allocatesNothing(WarmUpData data, int count) {
        data.reset();
        long before = HotSpot.allocatedBytes();
        routine.run(vector, data, count);
        return HotSpot.allocatedBytes() - before <= SLACK_BYTES;
    }

    /** Boxed vectors lose by far more than this allows. A compiled kernel may lose a little on input this short. */
    private boolean keepsUp(WarmUpData data, int count) {
        if (goodCalls == 0) {
            scalarNanos = vectorNanos = 0;
        }
        scalarNanos += time(scalar, data, count);
        vectorNanos += time(vector, data, count);
        return vectorNanos < scalarNanos * 3 / 2;
    }

    private long time(K kernel, WarmUpData data, int count) {
        data.reset();
        long start = System.nanoTime();
        routine.run(kernel, data, count);
        return System.nanoTime() - start;
    }

    int calls() {
        return calls;
    }

    K vector() {
        return vector;
    }
}

package io.lanework.kernels.internal.jit;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a program's own threads warm up its vector kernels, between two batches.
 *
 * <p>A stopwatch runs while scalar kernels work in place of vector kernels. The first quarter of a second is free, so a short
 * program never loads the Vector API. After that, warm-up may take half as long as the scalar work. All kernels draw on the one
 * account, so those of one operation warm up together. A call that is long enough to repay all the warm-up starts it at once.
 *
 * <p>Threads share the stopwatch and race for it, so it measures elapsed time, and roughly.
 */
public final class HandOverPolicy {
    private static final long FREE_NANOS = 250_000_000;

    /** About the time that the kernels of one operation need to warm up. */
    private static final long WARM_UP_NANOS = 500_000_000;

    /** A kernel that has worked for less is not worth its own warm-up. */
    private static final long WORTHWHILE_NANOS = 10_000_000;

    /** No scalar kernel is slower. Where a batch seems to be, the time went elsewhere, such as to the caller's code. */
    private static final long MAX_NANOS_PER_ROW = 200;

    /** Warm-up gives way to the work this often, so that the work can be cancelled. */
    private static final long MAX_NANOS_AT_ONCE = 10_000_000;

    private static @Nullable KernelDispatch<?> timed;
    private static long batchStartNanos;
    private static long maxBatchNanos;
    private static long scalarNanos;

    /** Until then, each kernel that is picked belongs to a long call. */
    private static long urgentUntilNanos = System.nanoTime();

    // The lock of Warm-up guards the writes to these two.
    private static long chargedNanos = FREE_NANOS;
    private static final List<KernelDispatch<?>> WANTED = new ArrayList<>();

    private HandOverPolicy() {}

    /** Announces a call that would take about {@code nanos} on scalar kernels. */
    public static void expect(long nanos) {
        if (nanos >= 2 * WARM_UP_NANOS) {
            scalarNanos = Math.max(scalarNanos, chargedNanos + 2 * WARM_UP_NANOS);
            urgentUntilNanos = System.nanoTime() + WARM_UP_NANOS;
        }
    }

    /** Warms up as far as that is paid for, and then times the batch that a cold kernel is about to run. */
    static void beginBatch(KernelDispatch<?> kernel, long rows) {
        endBatch();
        if (rows > 0) {
            if (scalarNanos > chargedNanos) {
                warmUp(kernel);
            }
            batchStartNanos = System.nanoTime();
            maxBatchNanos = rows * MAX_NANOS_PER_ROW;
            timed = kernel;
        }
    }

    /** Stops the stopwatch, if it runs. */
    public static void endBatch() {
        KernelDispatch<?> kernel = timed;
        if (kernel != null) {
            timed = null;
            long nanos = Math.max(0, Math.min(System.nanoTime() - batchStartNanos, maxBatchNanos));
            scalarNanos += nanos;
            kernel.scalarNanos += nanos;
        }
    }

    private static void warmUp(KernelDispatch<?> inUse) {
        if (!WarmUpScheduler.tryLock()) {
            return;
        }
        try {
            long start = System.nanoTime();
            boolean worthwhile = inUse.scalarNanos >= WORTHWHILE_NANOS || urgentUntilNanos - start > 0;
            if (worthwhile && !WANTED.contains(inUse)) {
                WANTED.add(inUse);
            }
            while (scalarNanos > chargedNanos && System.nanoTime() - start < MAX_NANOS_AT_ONCE) {
                WarmUpScheduler.Round round = WarmUpScheduler.nextRound(WANTED);
                if (round == null) {
                    return;
                }
                // While C2 is at work, warm-up only looks whether it is done, and should leave it the CPU.
                chargedNanos += round.nanos() * (round.waitsForC2() ? 4 : 2);
            }
        } finally {
            WarmUpScheduler.unlock();
        }
    }
}

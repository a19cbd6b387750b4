package io.lanework.kernels.internal.jit;

import io.lanework.kernels.KernelState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Gives vector kernels their turns to warm up, on one thread at a time, and gives up on those that are never compiled. */
final class WarmUpScheduler {
    /**
     * One short turn of one kernel.
     *
     * @param waitsForC2 whether the kernel had made calls enough to be compiled, and had only to find out if it is
     */
    record Round(long nanos, boolean waitsForC2) {}

    /**
     * After this much warm-up with no kernel taking over, an idle compiler has done all that it will. It is CPU time, so a
     * busy machine chunks it as it does the compiler's work.
     */
    private static final long PATIENCE_NANOS = 1_000_000_000L;

    /** A compiler that is at work may be busy with the host's code, so it gets this many times the patience. */
    private static final int MAX_EXTENSIONS = 10;

    /** Guards all warm-ups, and the fields here. */
    private static final ReentrantLock LOCK = new ReentrantLock();

    /** The kernels that have waited for C2 since the last one took over. */
    private static final List<KernelDispatch<?>> WAITING = new ArrayList<>();

    private static @Nullable WarmUpData data;
    private static long waitedNanos;
    private static long compilerNanosBefore;
    private static int extensions;
    private static boolean warnedOfLinkage;

    private WarmUpScheduler() {}

    /** Fails within a warm-up as well, whose kernel may pick another. */
    static boolean tryLock() {
        return !LOCK.isHeldByCurrentThread() && LOCK.tryLock();
    }

    static void lock() {
        LOCK.lock();
    }

    static void unlock() {
        LOCK.unlock();
    }

    /**
     * Gives a round to the kernel that has warmed up least, and drops those that are done from the list. The caller holds
     * the lock.
     *
     * @return null if none is left
     */
    static @Nullable Round nextRound(List<KernelDispatch<?>> kernels) {
        long start = System.nanoTime();
        KernelDispatch<?> next = null;
        for (int i = kernels.size() - 1; i >= 0; i--) {
            KernelDispatch<?> kernel = kernels.get(i);
            if (!kernel.needsWarmUp()) {
                kernels.remove(i);
            } else if (next == null || kernel.warmUpCalls() <= next.warmUpCalls()) {
                next = kernel;
            }
        }
        if (next == null) {
            return null;
        }
        boolean waits = next.warmUpCalls() >= KernelWarmUp.CALLS_TO_REACH_C2;
        ProfiledPredicates.prepare();
        long cpuNanos = HotSpot.cpuNanos();
        if (warmUp(next)) {
            WAITING.clear();
        } else if (waits) {
            keepWaiting(next, HotSpot.cpuNanos() - cpuNanos);
        }
        return new Round(System.nanoTime() - start, waits);
    }

    private static boolean warmUp(KernelDispatch<?> kernel) {
        if (data == null) {
            data = new WarmUpData();
        }
        try {
            return kernel.warmUp(data);
        } catch (LinkageError e) {
            cannotLink(kernel, e);
            return false;
        }
    }

    private static void cannotLink(KernelDispatch<?> kernel, LinkageError cause) {
        String reason = Platform.unlinkable(cause);
        if (SimdMode.current() == SimdMode.REQUIRED) {
            throw SimdMode.refusal(reason, cause);
        }
        kernel.stayScalar(KernelState.UNSUPPORTED, reason);
        if (!warnedOfLinkage) {
            warnedOfLinkage = true;
            SimdMode.warn("Lanework runs scalar code in the kernels that Simd.status() lists: " + reason);
        }
    }

    private static void keepWaiting(KernelDispatch<?> kernel, long cpuNanos) {
        if (!WAITING.contains(kernel)) { // a newcomer gets the whole patience
            WAITING.add(kernel);
            compilerNanosBefore = HotSpot.compilerNanos();
            waitedNanos = 0;
            extensions = 0;
        }
        waitedNanos += cpuNanos;
        if (waitedNanos < PATIENCE_NANOS) {
            return;
        }
        long compilerNanos = HotSpot.compilerNanos();
        boolean compilerIsIdle = compilerNanos >= 0 && compilerNanos - compilerNanosBefore < PATIENCE_NANOS / 4;
        compilerNanosBefore = compilerNanos;
        waitedNanos = 0;
        if (compilerIsIdle || ++extensions > MAX_EXTENSIONS) {
            giveUp();
        }
    }

    private static void giveUp() {
        String reason = "the JVM did not turn the vector code into vector instructions";
        WAITING.removeIf(kernel -> !kernel.needsWarmUp());
        WAITING.forEach(kernel -> kernel.stayScalar(KernelState.GIVEN_UP, reason));
        if (!WAITING.isEmpty()) {
            SimdMode.warn("Lanework gives up on vectors for " + WAITING + ": " + reason);
        }
        WAITING.clear();
    }
}

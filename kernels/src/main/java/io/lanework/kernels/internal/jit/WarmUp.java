package io.lanework.kernels.internal.jit;

import io.lanework.kernels.KernelGroup;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** An explicit warm-up: runs kernels until each has taken over from its scalar twin, or stays scalar for good. */
public final class WarmUp {
    /** While kernels only wait for C2, this thread rests so many times as long as it warms up, and leaves C2 the CPU. */
    private static final int REST_FACTOR = 3;

    /** A round that took longer was held up, which is no reason to rest longer. */
    private static final long LONGEST_REST_NANOS = 20_000_000;

    /** While C2 is busy the JVM keeps no profile, so confined arenas are mentioned again at each power of two up to this round. */
    private static final int LAST_MENTION = 128;

    private WarmUp() {}

    /** Returns early if this thread is interrupted, or {@code cancelled} turns true. */
    public static void run(List<KernelGroup> groups, BooleanSupplier cancelled) {
        List<KernelDispatch<?>> cold = new ArrayList<>(KernelCatalog.kernels(groups));
        cold.removeIf(kernel -> !kernel.needsWarmUp() || !kernel.isSupported());
        if (cold.isEmpty()) {
            return;
        }
        BooleanSupplier stopped = () -> Thread.currentThread().isInterrupted() || cancelled.getAsBoolean();
        warmUp(cold, stopped);
        try {
            for (KernelCatalog catalog : KernelCatalog.all()) {
                for (KernelGroup group : groups) {
                    if (!stopped.getAsBoolean()) {
                        catalog.rehearse(group);
                    }
                }
            }
        } catch (CancellationException e) {
            // An interrupt ends a rehearsal as it ends the warm-up, and the status tells what was reached.
        }
    }

    private static void warmUp(List<KernelDispatch<?>> cold, BooleanSupplier stopped) {
        for (int rounds = 1; !stopped.getAsBoolean(); rounds++) {
            if (rounds <= LAST_MENTION && Integer.bitCount(rounds) == 1) {
                mentionConfinedArenas();
            }
            WarmUpScheduler.Round round;
            WarmUpScheduler.lock();
            try {
                round = WarmUpScheduler.nextRound(cold);
            } finally {
                WarmUpScheduler.unlock();
            }
            if (round == null) {
                return;
            }
            if (round.waitsForC2()) {
                LockSupport.parkNanos(Math.min(REST_FACTOR * round.nanos(), LONGEST_REST_NANOS));
            }
        }
    }

    /**
     * Shows the JVM one confined arena among many other accesses. With none, C2 would leave confined segments out of the
     * kernels, and the first one would undo the warm-up. With many, it would bet on them in the host's loops.
     */
    private static void mentionConfinedArenas() {
        MemorySegment unconfined = Arena.ofAuto().allocate(1);
        for (int access = 0; access < 10_000; access++) {
            unconfined.set(Segments.BYTE, 0, (byte) access);
        }
        Arena.ofConfined().close();
    }
}

package io.lanework.kernels.internal.memory;

import io.lanework.kernels.internal.jit.HotSpot;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Tells a waiting call which threads are held up without being parked, perhaps for ever: those that stay on a monitor, and those that
 * poll. A thread that only passes through a lock, or sleeps once for each batch, is not.
 */
final class Stalls {
    /** A callback that has slept this often, with no batch in between, is polling. */
    private static final int SLEEPS_OF_POLLING = 8;

    private enum Halt {
        NONE,
        MONITOR,
        SLEEP
    }

    /** The {@linkplain Reservation#batches batch} in which a thread was last found asleep, and how often it had slept when first found there. */
    private record Sleeper(int batch, long sleeps) {}

    private final Map<Thread, Sleeper> sleepers = new ConcurrentHashMap<>();

    private volatile List<Thread> suspects = List.of();

    /** Those that the last two looks have both found. */
    private volatile List<Thread> heldUp = List.of();

    private volatile long lastLook = System.nanoTime();

    boolean holdUp(Thread thread) {
        return heldUp.contains(thread) && !isLookDue();
    }

    private boolean isLookDue() {
        return System.nanoTime() - lastLook >= MemoryBudget.NANOS_BETWEEN_LOOKS;
    }

    /**
     * Reads the threads' stacks if that is due. It is too slow to do under a lock.
     *
     * @param isInTable whether the calling thread is in a call on a table or the like, and so may hold a monitor of that
     */
    void look(Supplier<List<Reservation>> calls, boolean isInTable) {
        if (isLookDue()) {
            List<Thread> found = calls.get().stream()
                    .flatMap(call -> call.threads.stream().filter(thread -> switch (haltOf(thread, isInTable)) {
                        case NONE -> false;
                        case MONITOR -> true;
                        case SLEEP -> polls(thread, call);
                    }))
                    .toList();
            heldUp = found.stream().filter(suspects::contains).toList();
            suspects = found;
            lastLook = System.nanoTime();
        }
    }

    /** Where sleeps cannot be counted, as on a virtual thread, each is taken for polling. */
    private boolean polls(Thread thread, Reservation call) {
        call.isWatched = true;
        int batch = call.batches;
        long sleeps = HotSpot.timesWaited(thread);
        Sleeper first = sleepers.merge(
                thread, new Sleeper(batch, sleeps), (before, now) -> before.batch == batch ? before : now);
        return sleeps < 0 || sleeps - first.sleeps >= SLEEPS_OF_POLLING;
    }

    /** A monitor counts if the thread is blocked or waits on it, and the calling thread may hold it or have to signal it. */
    private static Halt haltOf(Thread thread, boolean isInTable) {
        Thread.State state = thread.getState();
        if (state == Thread.State.RUNNABLE || LockSupport.getBlocker(thread) != null) {
            return Halt.NONE;
        }
        Halt halt = Halt.MONITOR;
        for (StackTraceElement frame : thread.getStackTrace()) {
            String type = frame.getClassName();
            if (type.endsWith("ClassLoader")) {
                break;
            } else if (!type.startsWith("java.") && !type.startsWith("jdk.")) {
                boolean isOwn = type.startsWith("io.lanework.")
                        && type.contains(isInTable ? ".kernels.internal." : ".internal.");
                return !isOwn && thread.getState() == state ? halt : Halt.NONE;
            }
            halt = frame.getMethodName().startsWith("sleep") ? Halt.SLEEP : halt;
        }
        return Halt.NONE;
    }
}

package io.lanework.kernels.internal.memory;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Tells a waiting call which threads are held up on a monitor, perhaps for ever, and which only pass through a lock. */
final class Monitors {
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
    void look(Supplier<List<Thread>> threads, boolean isInTable) {
        if (isLookDue()) {
            List<Thread> found = threads.get().stream()
                    .filter(thread -> isOnMonitor(thread, isInTable))
                    .toList();
            heldUp = found.stream().filter(suspects::contains).toList();
            suspects = found;
            lastLook = System.nanoTime();
        }
    }

    /** Whether a thread is blocked on a monitor, or waits on one, that the calling thread may hold or have to signal. */
    private static boolean isOnMonitor(Thread thread, boolean isInTable) {
        Thread.State state = thread.getState();
        if (state == Thread.State.RUNNABLE || LockSupport.getBlocker(thread) != null) {
            return false;
        }
        for (StackTraceElement frame : thread.getStackTrace()) {
            String type = frame.getClassName();
            if (!type.startsWith("java.") && !type.startsWith("jdk.")) {
                boolean isOwn = type.startsWith("io.lanework.")
                        && type.contains(isInTable ? ".kernels.internal." : ".internal.");
                return !isOwn && thread.getState() == state;
            }
            if (frame.getMethodName().startsWith("sleep") || type.endsWith("ClassLoader")) {
                return false;
            }
        }
        return false;
    }
}

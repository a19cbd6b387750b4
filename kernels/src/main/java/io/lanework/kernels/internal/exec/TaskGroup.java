package io.lanework.kernels.internal.exec;

import io.lanework.kernels.internal.memory.Reservation;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads that share one list of tasks. The caller works too, and waits only for helpers that have started, so a
 * busy executor delays nothing: a helper that starts late finds the work over and leaves.
 */
final class TaskGroup {
    private final Workers workers;
    private final int tasks;
    private final Supplier<IntConsumer> newWorker;
    private final AtomicInteger nextTask = new AtomicInteger();
    private final @Nullable Reservation call = Reservation.current();
    private int helping;
    private boolean over;
    private @Nullable Throwable failure;

    TaskGroup(Workers workers, int tasks, Supplier<IntConsumer> newWorker) {
        this.workers = workers;
        this.tasks = tasks;
        this.newWorker = newWorker;
    }

    /** Without helpers there is no one to stop, so the caller may recover from a failure. */
    void run(Executor executor, int helpers) {
        if (helpers <= 0) {
            work();
            return;
        }
        try {
            for (int i = 0; i < helpers; i++) {
                executor.execute(this::help);
            }
            work();
        } catch (Throwable e) {
            fail(e);
        }
        Throwable first = awaitHelpers();
        if (first != null) {
            TaskGroup.<RuntimeException>rethrow(first);
        }
    }

    private void help() {
        synchronized (this) {
            if (over) {
                return;
            }
            helping++;
        }
        Reservation before = Reservation.switchTo(call);
        try {
            work();
        } catch (Throwable e) {
            fail(e);
        } finally {
            Reservation.switchTo(before);
            synchronized (this) {
                helping--;
                notifyAll();
            }
        }
    }

    private void work() {
        IntConsumer worker = null;
        for (int task = nextTask.getAndIncrement(); task < tasks; task = nextTask.getAndIncrement()) {
            workers.checkCancelled();
            if (worker == null) {
                worker = newWorker.get();
            }
            worker.accept(task);
        }
    }

    /**
     * Keeps the first failure, but prefers a fault to a cancel. The JVM also interrupts a thread whose arena is closed under
     * it, and another worker may notice that first.
     */
    private synchronized void fail(Throwable cause) {
        if (failure == null
                || (failure instanceof CancellationException && !(cause instanceof CancellationException))) {
            failure = cause;
        }
        workers.cancellation.fail();
    }

    /** Waits through interrupts, since helpers still use the operation's memory. */
    private synchronized @Nullable Throwable awaitHelpers() {
        over = true;
        boolean interrupted = false;
        while (helping > 0) {
            try {
                wait(Long.MAX_VALUE); // with a time limit, a MemoryBudget takes this thread for running
            } catch (InterruptedException e) {
                interrupted = true;
                workers.cancellation.fail();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return failure;
    }

    /** Throws what a callback threw, unwrapped, even a checked exception from another JVM language. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void rethrow(Throwable failure) throws T {
        throw (T) failure;
    }
}

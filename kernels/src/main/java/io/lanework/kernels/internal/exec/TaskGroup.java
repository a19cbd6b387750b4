package io.lanework.kernels.internal.exec;

import io.lanework.kernels.internal.jit.Inlining;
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
public final class TaskGroup implements Runnable {
    private final Workers workers;
    private final int threads;
    private final int tasks;
    private final Supplier<IntConsumer> newWorker;
    private final AtomicInteger nextTask = new AtomicInteger();
    private final @Nullable Reservation call = Reservation.current();
    private int helping;
    private boolean over;
    private @Nullable Throwable failure;

    TaskGroup(Workers workers, int threads, int tasks, Supplier<IntConsumer> newWorker) {
        this.threads = threads;
        this.workers = workers;
        this.tasks = tasks;
        this.newWorker = newWorker;
    }

    /** The most threads that may work, the caller among them. */
    public int threads() {
        return threads;
    }

    /** Without helpers there is no one to stop, so the caller may recover from a failure. */
    void runWith(Executor executor) {
        if (threads <= 1) {
            work();
            return;
        }
        try {
            for (int i = 1; i < threads; i++) {
                executor.execute(this);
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

    /** A helper's part. */
    @Override
    public void run() {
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
        Inlining.standAlone();
        Member member = new Member();
        boolean found = true;
        while (found) {
            found = member.runNext();
        }
    }

    /** One of the {@link #threads}. The benchmarks step through many of them on one real thread, to time a machine that they lack. */
    public final class Member {
        private @Nullable IntConsumer worker;

        /** Runs the first task that no one has taken, and returns whether there was one. */
        public boolean runNext() {
            int task = nextTask.getAndIncrement();
            if (task >= tasks) {
                return false;
            }
            workers.checkCancelled();
            if (worker == null) {
                worker = newWorker.get();
            }
            worker.accept(task);
            return true;
        }
    }

    /**
     * Keeps the first failure, but prefers a cause to what follows from it, and a fault to a cancel. The JVM also interrupts a thread whose arena is closed under
     * it, and another worker may notice that first.
     */
    private synchronized void fail(Throwable cause) {
        boolean isCancel = cause instanceof CancellationException || cause.getCause() instanceof CancellationException;
        if (failure == null
                || cause.equals(failure.getCause())
                || (failure instanceof CancellationException && !isCancel)) {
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

package io.lanework.kernels.internal.exec;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Whether a call should stop: its thread was interrupted, its workspace says so, or one of its workers has failed. */
final class Cancellation {
    private volatile Thread caller = Thread.currentThread();
    private volatile boolean failed;

    void check(@Nullable BooleanSupplier cancelled) {
        check(caller, failed, cancelled);
    }

    static void check(Thread caller, boolean failed, @Nullable BooleanSupplier cancelled) {
        if (caller.isInterrupted()) {
            throw new CancellationException("the calling thread was interrupted");
        }
        if (failed || (cancelled != null && cancelled.getAsBoolean())) {
            throw new CancellationException("the operation was cancelled");
        }
    }

    void fail() {
        failed = true;
    }

    void reset() {
        caller = Thread.currentThread();
        failed = false;
    }
}

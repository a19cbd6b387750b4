package io.lanework.joins.internal.sink;

import io.lanework.kernels.internal.exec.Operation;
import java.util.BitSet;
import java.util.concurrent.CancellationException;

/** Makes the tasks of an ordered join deliver their rows one after another. They also start in order, so the one whose turn it is always has a thread. */
final class DeliveryOrder {
    private static final int MILLIS_BETWEEN_CANCEL_CHECKS = 10;

    private final BitSet finished = new BitSet();
    private final Operation operation;
    private int current;

    DeliveryOrder(Operation operation) {
        this.operation = operation;
    }

    /** Returns once all earlier tasks have finished. */
    synchronized void await(int task) {
        while (current < task) {
            operation.checkCancelled();
            try {
                wait(MILLIS_BETWEEN_CANCEL_CHECKS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("a worker was interrupted");
            }
        }
    }

    synchronized void finish(int task) {
        finished.set(task);
        current = finished.nextClearBit(current);
        notifyAll();
    }
}

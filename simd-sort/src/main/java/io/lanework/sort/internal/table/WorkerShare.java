package io.lanework.sort.internal.table;

import io.lanework.kernels.internal.exec.Operation;

/** How many workers write or merge runs at once, and the memory that each may take. */
record WorkerShare(int workers, long bytes) {
    /** With less, more workers would only make more runs and more passes. */
    private static final long LEAST_BYTES = 1 << 20;

    /** Longer runs gain nothing more. */
    private static final long MOST_BYTES = 1 << 29;

    /**
     * Leaves some of the available memory for small buffers, and for whatever takes the output.
     *
     * @param callers the threads that may ask at once, each of which then works alone
     */
    static WorkerShare of(int callers, Operation operation) {
        long bytes = operation.memory.available() / 8 * 5 / callers;
        int workers = Math.clamp(bytes / LEAST_BYTES, 1, callers > 1 ? 1 : operation.workers.threads());
        return new WorkerShare(workers, Math.min(bytes / workers, MOST_BYTES));
    }
}

package io.lanework.joins.internal.sink;

import io.lanework.joins.internal.flow.RowPairs;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Takes the output rows of a join from all workers. */
public interface Sink {
    /**
     * Runs tasks that produce rows. A sink that keeps order has the rows of each call after those of the call before, and
     * those of each task after the task before.
     *
     */
    void drain(int workers, int tasks, Producer newWorker);

    /** Starts one of the workers that produce rows. */
    interface Producer {
        /**
         * Returns what runs that worker's tasks.
         *
         * @param worker a number below that of the workers, which no other has
         * @param outlet takes batches, empty ones too, and does not keep them
         */
        IntConsumer start(int worker, Consumer<RowPairs> outlet);
    }

    /** The rows so far. */
    long rows();
}

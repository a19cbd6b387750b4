package io.lanework.joins.internal.sink;

import io.lanework.joins.internal.flow.RowPairs;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;

/** Takes the output rows of a join from all workers. */
public interface Sink {
    /**
     * Runs tasks that produce rows. A sink that keeps order has the rows of each call after those of the call before, and
     * those of each task after the task before.
     *
     * @param newWorker given a worker's outlet, returns what runs that worker's tasks. The outlet takes batches, empty
     *     ones too, and does not keep them.
     */
    void drain(int workers, int tasks, Function<Consumer<RowPairs>, IntConsumer> newWorker);

    /** The rows so far. */
    long rows();
}

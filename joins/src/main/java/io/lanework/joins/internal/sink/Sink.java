package io.lanework.joins.internal.sink;

import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.kernels.internal.exec.Operation;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Takes the output rows of a join from all workers, and hands them to a consumer as they come. */
public final class Sink {
    /** One of the workers that produce rows. */
    public interface Producer {
        /** Runs a task. The outlet takes batches, empty ones too, and does not keep them. */
        void run(int task, Consumer<RowPairs> outlet);
    }

    private final Consumer<RowPairs> consumer;
    private final boolean inTurn;
    private final Operation operation;
    private final AtomicLong rows = new AtomicLong();
    private long earlierTasks;

    /** @param inTurn whether the rows of each task wait for those of the task before */
    public Sink(Consumer<RowPairs> consumer, boolean inTurn, Operation operation) {
        this.consumer = consumer;
        this.inTurn = inTurn;
        this.operation = operation;
    }

    /** Returns a sink that only counts. */
    public static Sink discarding(Operation operation) {
        return new Sink(_ -> {}, false, operation);
    }

    /**
     * Runs tasks that produce rows.
     *
     * @param newWorker gets a number below that of the workers, which no other has
     */
    public void drain(int workers, int tasks, IntFunction<Producer> newWorker) {
        AtomicInteger started = new AtomicInteger();
        DeliveryOrder turns = new DeliveryOrder(operation);
        operation.workers.parallel(workers, tasks, () -> {
            Producer producer = newWorker.apply(started.getAndIncrement());
            return task -> run(producer, task, turns);
        });
        earlierTasks += tasks;
    }

    private void run(Producer producer, int task, DeliveryOrder turns) {
        long[] ofTask = {0};
        producer.run(task, pairs -> {
            if (pairs.size > 0) {
                if (inTurn && ofTask[0] == 0) {
                    turns.await(task);
                }
                ofTask[0] += pairs.size;
                pairs.task = earlierTasks + task;
                consumer.accept(pairs);
            }
        });
        rows.addAndGet(ofTask[0]);
        if (inTurn) {
            turns.finish(task);
        }
    }

    /** The rows so far. */
    public long rows() {
        return rows.get();
    }
}

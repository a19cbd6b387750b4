package io.lanework.joins.internal.sink;

import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.kernels.internal.exec.Operation;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Hands rows to a consumer as they come. */
public final class CallbackSink implements Sink {
    private final Consumer<RowPairs> consumer;
    private final boolean ordered;
    private final Operation operation;
    private final AtomicLong rows = new AtomicLong();

    public CallbackSink(Consumer<RowPairs> consumer, boolean ordered, Operation operation) {
        this.consumer = consumer;
        this.ordered = ordered;
        this.operation = operation;
    }

    @Override
    public void drain(int workers, int tasks, Producer newWorker) {
        AtomicInteger started = new AtomicInteger();
        DeliveryOrder turns = new DeliveryOrder(operation);
        operation.workers.parallel(workers, tasks, () -> {
            CallbackOutlet outlet = new CallbackOutlet(turns);
            IntConsumer worker = newWorker.start(started.getAndIncrement(), outlet);
            return task -> outlet.run(task, worker);
        });
    }

    @Override
    public long rows() {
        return rows.get();
    }

    private final class CallbackOutlet implements Consumer<RowPairs> {
        private final DeliveryOrder turns;
        private int task;
        private long taskRows;

        CallbackOutlet(DeliveryOrder turns) {
            this.turns = turns;
        }

        void run(int number, IntConsumer worker) {
            task = number;
            taskRows = 0;
            worker.accept(number);
            rows.addAndGet(taskRows);
            if (ordered) {
                turns.finish(number);
            }
        }

        @Override
        public void accept(RowPairs pairs) {
            if (pairs.size > 0) {
                if (ordered && taskRows == 0) {
                    turns.await(task);
                }
                taskRows += pairs.size;
                consumer.accept(pairs);
            }
        }
    }
}

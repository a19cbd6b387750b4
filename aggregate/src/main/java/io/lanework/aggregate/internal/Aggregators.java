package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.exec.Operation;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The aggregators of a grouping's workers. Each may hold its own copy of a group, so several need more memory than one. If they cannot spill, and
 * have taken half of the memory, the first therefore adopts the others, and all workers take turns at it.
 */
public final class Aggregators implements Groups {
    /** Collected groups can be larger than their rows, so several workers finish only where there is so much room. */
    private static final int OUTPUT_PER_BYTE_ASIDE = 4;

    /** Guarded by its own lock. */
    private static final class Worker {
        final Operation operation;
        final AtomicInteger callers = new AtomicInteger();

        @Nullable
        Aggregator aggregator;

        Worker(Operation operation) {
            this.operation = operation;
        }
    }

    final Budget budget;
    private final Layout layout;
    private final List<Worker> workers;

    /** They take turns once less memory than this is left. */
    private final long scarceBytes;

    private volatile boolean takeTurns;

    /**
     * @param share the fraction of the free memory that tables and buffers are sized for
     * @param newOperation gives each worker one that has one thread
     */
    public Aggregators(Layout layout, int threads, double share, Supplier<Operation> newOperation) {
        this.layout = layout;
        Operation first = newOperation.get();
        long memory = first.memory.obtainable();
        budget = Budget.of(layout, layout.rows(), threads, (long) (share * memory), first);
        workers = Stream.concat(Stream.of(first), Stream.generate(newOperation))
                .limit(budget.workers())
                .map(Worker::new)
                .toList();
        scarceBytes = first.spill().isAllowed() || workers.size() == 1 ? 0 : memory / 2;
    }

    /** The worker that the fewest threads are calling. */
    public int idlest() {
        int idlest = 0;
        for (int i = 1; i < workers.size() && workers.get(idlest).callers.get() > 0; i++) {
            idlest = workers.get(i).callers.get() < workers.get(idlest).callers.get() ? i : idlest;
        }
        return idlest;
    }

    /** Any thread may call this for any worker. */
    public void add(int index, InputRows rows, int from, int to) {
        while (from < to) {
            Worker worker = workers.get(takeTurns ? 0 : index % workers.size());
            if (Thread.holdsLock(worker)) {
                throw new ConcurrentModificationException(
                        "the worker is adding a batch; do not add another from its callbacks");
            }
            worker.callers.incrementAndGet();
            try {
                from = addSome(worker, rows, from, to);
            } finally {
                worker.callers.decrementAndGet();
            }
            if (scarceBytes > 0 && !takeTurns && worker.operation.memory.obtainable() < scarceBytes) {
                startTakingTurns();
            }
        }
    }

    private int addSome(Worker worker, InputRows rows, int from, int to) {
        synchronized (worker) {
            if (takeTurns && !worker.equals(workers.getFirst())) {
                return from;
            }
            Aggregator aggregator = aggregatorOf(worker);
            aggregator.compactIfDue();
            return aggregator.addSome(rows, from, to);
        }
    }

    private void startTakingTurns() {
        synchronized (workers.getFirst()) {
            takeTurns = true;
            for (Worker worker : workers.subList(1, workers.size())) {
                synchronized (worker) {
                    if (worker.aggregator != null) {
                        aggregatorOf(workers.getFirst()).adopt(aggregatorOf(worker));
                        worker.aggregator = null;
                    }
                }
            }
        }
    }

    private Aggregator aggregatorOf(Worker worker) {
        worker.operation.resume();
        if (worker.aggregator == null) {
            worker.aggregator = new Aggregator(layout, budget, 0, worker.operation);
        }
        return worker.aggregator;
    }

    @Override
    public void finish(Operation operation, Supplier<Sink> newSink) {
        List<Aggregator> all = workers.stream()
                .filter(worker -> worker.aggregator != null)
                .map(this::aggregatorOf)
                .toList();
        long needed = OUTPUT_PER_BYTE_ASIDE
                * all.stream().mapToLong(Aggregator::bytesAside).sum();
        boolean isScarce = takeTurns || (scarceBytes > 0 && operation.memory.obtainable() < needed);
        Aggregator.finish(
                all.isEmpty() ? List.of(aggregatorOf(workers.getFirst())) : all,
                isScarce ? 1 : workers.size(),
                operation,
                newSink);
    }

    @Override
    public void close() {
        for (Worker worker : workers) {
            if (worker.aggregator != null) {
                worker.aggregator.close();
                worker.aggregator = null;
            }
        }
    }
}

package io.lanework.arrow.internal.table;

import io.lanework.arrow.internal.memory.Call;
import io.lanework.kernels.Batch;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.radix.internal.rows.RowBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Regroups an operator's rows into Arrow batches of one size, and hands those to a consumer one at a time. */
public final class RowBatcher {
    /** Up to so many rows, each worker fills a batch of its own. Larger ones are shared, so that memory does not grow with the threads. */
    private static final int MAX_OWN_ROWS = 1 << 14;

    /** Under a limit that leaves each worker less, they share their batches too. */
    private static final long AMPLE_BYTES = 16 << 20;

    private final int batchRows;
    private final Projection output;
    private final BufferAllocator allocator;
    private final Consumer<? super VectorSchemaRoot> consumer;
    private final Call call;
    private final List<Pending> pending;
    private boolean failed;

    /** The rows of an unfinished batch. */
    private final class Pending {
        @Nullable
        RowBuffer buffer;

        synchronized void add(BatchData rows) {
            if (buffer == null) {
                buffer = new RowBuffer(rows.types(), call.operation);
            }
            for (int from = 0, step; from < rows.size(); from += step) {
                step = Math.min(rows.size() - from, batchRows - buffer.size());
                buffer.append(rows.slice(from, step));
                if (buffer.size() == batchRows) {
                    drain(RowBatcher.this::deliver);
                }
            }
        }

        synchronized void drain(Consumer<BatchData> target) {
            if (buffer != null && buffer.size() > 0) {
                BatchData rows = buffer.view();
                buffer.clear();
                target.accept(rows);
            }
        }
    }

    /** @param workers those that add rows at once, in no order */
    public RowBatcher(
            int batchRows,
            int workers,
            Projection output,
            BufferAllocator allocator,
            Consumer<? super VectorSchemaRoot> consumer,
            Call call) {
        if (batchRows < 1) {
            throw new IllegalArgumentException("batchRows is " + batchRows + ", but must be at least 1");
        }
        this.batchRows = batchRows;
        this.output = output;
        this.allocator = Objects.requireNonNull(allocator, "allocator");
        this.consumer = Objects.requireNonNull(consumer, "consumer");
        this.call = call;
        boolean isAmple = call.operation.memory.available() / workers >= AMPLE_BYTES;
        pending = Stream.generate(Pending::new)
                .limit(batchRows <= MAX_OWN_ROWS && isAmple ? workers : 1)
                .toList();
    }

    public void add(int worker, Batch rows) {
        pending.get(worker % pending.size()).add(BatchData.open(rows));
    }

    /** Hands over the rest, once all workers have ended. */
    public void finish() {
        pending.stream().skip(1).forEach(rest -> rest.drain(pending.getFirst()::add));
        pending.getFirst().drain(this::deliver);
    }

    /** Does not call the consumer again once it has thrown, since other workers take a moment to stop. */
    private void deliver(BatchData rows) {
        try (VectorSchemaRoot batch = output.batch(rows, allocator, pending.size() > 1)) {
            synchronized (this) {
                if (!failed) {
                    failed = true;
                    call.check();
                    consumer.accept(batch);
                    failed = false;
                }
            }
        }
    }
}

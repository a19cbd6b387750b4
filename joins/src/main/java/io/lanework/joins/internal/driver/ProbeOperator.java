package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.JoinMetrics;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.match.CandidateCursor;
import io.lanework.joins.internal.match.Lookups;
import io.lanework.kernels.internal.exec.Operation;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One worker's probe: takes probe rows through the match, filter and kind stages, and gives batches of output rows. It can stop
 * after any batch, and each call does a bounded amount of work.
 */
public final class ProbeOperator {

    private final int batchSize;
    private final int worker;
    private final Operation operation;
    private final CandidateCursor cursor;
    private @Nullable RowPairs deferredOutput;
    private Supplier<@Nullable RowPairs> batches = () -> null;
    private int lookupsTaken;
    private long candidates;
    private long matches;

    public ProbeOperator(JoinSide buildSide, int maxProbeRows, int batchSize, int worker, Operation operation) {
        this.worker = worker;

        this.batchSize = batchSize;
        this.operation = operation;
        cursor = new CandidateCursor(buildSide, maxProbeRows, batchSize);
    }

    /** Returns what starts this operator on some of the probe rows of a pass, and drops what is left of its earlier work. */
    public Consumer<Lookups> prepare(KindStage kind, Consumer<RowPairs> filter) {

        Supplier<@Nullable RowPairs> matching = () -> {
            RowPairs pairs = cursor.next();
            if (pairs == null) {
                return null;
            }
            pairs.worker = worker;
            candidates += pairs.size;
            filter.accept(pairs);
            matches += pairs.size;
            kind.action().accept(pairs);
            return pairs;
        };
        return lookups -> {
            cursor.begin(lookups, kind.settled());
            candidates = matches = lookupsTaken = 0;
            batches = matching;
        };
    }

    /** Starts on the deferred rows below {@code end}. Operators that share {@code next} share the rows from there on. */
    public void startDeferred(DeferredRows rows, AtomicLong next, long end) {
        RowPairs output = deferredOutput == null ? new RowPairs() : deferredOutput;
        deferredOutput = output;
        output.worker = worker;
        batches = () -> {
            long first = next.getAndAdd(batchSize);
            return first < end ? rows.select((int) first, (int) Math.min(batchSize, end - first), output) : null;
        };
    }

    /** Returns the next output rows, which may be none and are overwritten by the next call; or null at the end. */
    public @Nullable RowPairs next() {
        operation.checkCancelled();
        return batches.get();
    }

    /** Drops what is left of the work. */
    public void stop() {
        batches = () -> null;
    }

    void drainTo(Consumer<RowPairs> outlet, BooleanSupplier stop) {
        for (RowPairs rows = next(); rows != null && !stop.getAsBoolean(); rows = next()) {
            outlet.accept(rows);
        }
    }

    /** The probe rows that have been looked up since the last call. */
    long takeNewLookups() {
        int before = lookupsTaken;
        lookupsTaken = cursor.lookedUp();
        return (long) lookupsTaken - before;
    }

    void report(JoinMetrics metrics, long preparingNanos, long workingNanos) {
        metrics.addTask(preparingNanos, workingNanos, cursor.lookedUp(), candidates, matches);
    }
}

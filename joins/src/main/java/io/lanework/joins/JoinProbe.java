package io.lanework.joins;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.internal.driver.ProbeOperator;
import io.lanework.joins.internal.driver.ProbePass;
import io.lanework.joins.internal.driver.ProbeSide;
import io.lanework.joins.internal.driver.SideColumns;
import io.lanework.joins.internal.filter.PairFilters;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.match.HashProber;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.plan.Selectivities;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.Arguments;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the rows that one batch after another makes with a {@link JoinTable}. Each thread needs its own, though one
 * may pass from thread to thread. Probe row ids count within their batch, and build row ids across all batches.
 *
 * {@snippet :
 * probe.start(keys);
 * for (int count; (count = probe.next(leftRows, rightRows)) >= 0; ) {
 *     use(leftRows, rightRows, count);
 * }
 * }
 *
 * <p>After any exception but one for a bad buffer, the rest of the batch is lost, and the probe can start another.
 */
public final class JoinProbe implements AutoCloseable {
    /** Each step looks up a batch of rows, or filters a batch of candidates. */
    private static final int STEPS_PER_CALL = 16;

    private final JoinTable table;
    private final JoinSpec spec;
    private final OutputShape shape;
    private final Operation operation;
    private final SideColumns batch;
    private final ProbeOperator operator;
    private final Map<TableFormat, HashProber> probers = new HashMap<>();

    /** Each starts the operator on the next part of the work. */
    private final Queue<Runnable> parts = new ArrayDeque<>();

    /** Holds the memory of the batch under way, if there is one. */
    private @Nullable Operation scratch;

    private @Nullable RowPairs pending;
    private int delivered;
    private boolean started;
    private boolean closed;

    JoinProbe(JoinTable table, JoinSpec spec) {
        this.table = table;
        this.spec = spec;
        shape = OutputShape.of(spec.kind());
        operation = Operation.begin(table.workspace);
        batch = new SideColumns(spec, table.build.side().other(), operation);
        operator = new ProbeOperator(shape, table.build.side(), Segments.BATCH, operation);
    }

    /**
     * Starts on a batch, and drops what is left of the one before. The batch is copied, so its memory is free at once.
     *
     * @param columns the probe side of each key and comparison, as they were named
     * @throws IllegalStateException if unmatched build rows have been asked for, and the kind has such
     */
    public synchronized void start(Column... columns) {
        begin(() -> {
            batch.clear();
            batch.add(columns);
            table.build.beginBatch();
            scratch = operation.nested();
            queuePasses(table.columns.joinWith(batch, spec), scratch);
        });
    }

    private void queuePasses(JoinSpec join, Operation step) {
        ProbeSide probe = new ProbeSide(join, table.build, false, Selectivities::assumed, step);
        PairFilters filters = new PairFilters(step);
        for (ProbePass pass = probe.firstPass(ConditionPlan.ofTypes(join)); pass != null; pass = probe.nextNullPass()) {
            queue(pass, table.build.table(pass, table.workspace), filters, step);
        }
        DeferredRows deferred = probe.deferredRows();
        if (deferred != null) {
            parts.add(() -> operator.startDeferred(deferred, 0, batch.rows()));
        }
    }

    private void queue(ProbePass pass, HashIndex index, PairFilters filters, Operation step) {
        parts.add(() -> {
            TupleSource keys = pass.keys(table.build.side().other(), step);
            HashProber prober = probers.computeIfAbsent(index.format(), format -> new HashProber(format, operation));
            operator.prepare(
                            pass.kind(), filters.of(pass.conditions().filters()).get())
                    .accept(prober.start(index, keys.open(step), 0, keys.rows()));
        });
    }

    /**
     * Starts on the build rows that had to wait for the last batch: those without a partner in an outer join, and all rows of a
     * kind that returns only the build side. For other kinds there are none. Probes that all call this share those rows.
     *
     * @throws IllegalStateException if there are such rows, and another probe is in the middle of a batch
     */
    public synchronized void startUnmatched() {
        begin(() -> {
            DeferredRows deferred = table.build.endProbing();
            if (deferred != null) {
                operator.startDeferred(deferred, table.build::claimDeferredRows, table.size());
            }
        });
    }

    private void begin(Runnable start) {
        checkOpen();
        abandon();
        operation.resume();
        try {
            start.run();
            started = true;
        } catch (Throwable e) {
            fail();
            throw e;
        }
    }

    /**
     * Writes the next rows as ints, from the start of each buffer, with -1 for no partner. It returns after some 16,000 rows or
     * candidates, even if it found nothing. A kind that returns one side does not touch the other's buffer, which may be empty;
     * but {@link JoinKind#MARK} writes its marks to {@code rightRows}, as 1, 0 or -1 for null.
     *
     * @return the number of rows written, which may be 0; or -1 once all have been read
     * @throws IllegalArgumentException if a buffer that is needed has no room for a row, is read-only or overlaps the other
     */
    public synchronized int next(MemorySegment leftRows, MemorySegment rightRows) {
        checkOpen();
        if (!started) {
            throw new IllegalStateException("the probe has no batch; call start first");
        }
        int room = Math.min(room("leftRows", leftRows, JoinSide.LEFT), room("rightRows", rightRows, JoinSide.RIGHT));
        if (shape.fills(JoinSide.LEFT) && shape.fills(JoinSide.RIGHT)) {
            Arguments.disjoint("leftRows", leftRows, "rightRows", rightRows);
        }
        operation.resume();
        try {
            return fill(leftRows, rightRows, room);
        } catch (Throwable e) {
            fail();
            throw e;
        }
    }

    private int room(String name, MemorySegment buffer, JoinSide side) {
        if (!shape.fills(side)) {
            return Integer.MAX_VALUE;
        }
        Arguments.output(name, buffer, Integer.BYTES, 1);
        return (int) Math.min(buffer.byteSize() / Integer.BYTES, Integer.MAX_VALUE);
    }

    private int fill(MemorySegment leftRows, MemorySegment rightRows, int room) {
        int written = 0;
        for (int steps = 0; steps < STEPS_PER_CALL && written < room; steps++) {
            if (pending == null) {
                pending = nextRows();
                delivered = 0;
                if (pending == null) {
                    return written > 0 ? written : -1;
                }
            }
            int count = Math.min(room - written, pending.size - delivered);
            if (shape.fills(JoinSide.LEFT)) {
                MemorySegment.copy(
                        pending.left, delivered, leftRows, Segments.INT, (long) written * Integer.BYTES, count);
            }
            if (shape.fills(JoinSide.RIGHT)) {
                MemorySegment.copy(
                        pending.right, delivered, rightRows, Segments.INT, (long) written * Integer.BYTES, count);
            }
            written += count;
            delivered += count;
            pending = delivered == pending.size ? null : pending;
        }
        return written;
    }

    /** Returns the next rows, which may be none; or null at the end. */
    private @Nullable RowPairs nextRows() {
        RowPairs rows = operator.next();
        while (rows == null && !parts.isEmpty()) {
            parts.remove().run();
            rows = operator.next();
        }
        if (rows == null) {
            abandon();
        }
        return rows;
    }

    /** Forgets what is left of the batch. */
    private void abandon() {
        pending = null;
        parts.clear();
        operator.stop();
        if (scratch != null) {
            scratch.close();
            scratch = null;
            table.build.endBatch();
        }
    }

    private void fail() {
        started = false;
        abandon();
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the probe or its table is closed; keep both open while probing");
        }
    }

    /** Frees this probe's memory, once a call that is under way has returned. Closing again does nothing. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            abandon();
            operation.close();
        }
        table.forget(this);
    }

    @Override
    public String toString() {
        return "probe of " + table;
    }
}

package io.lanework.joins;

import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.output.OutputBatch;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.joins.internal.table.TableProbe;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.CallGuard;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.ConcurrentModificationException;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the rows that one batch after another makes with a {@link JoinTable}. Probe row ids count within their batch, and build row ids across all batches.
 *
 * {@snippet :
 * probe.start(keys);
 * for (int count; (count = probe.next(leftRows, rightRows)) >= 0; ) {
 *     use(leftRows, rightRows, count);
 * }
 * }
 *
 * <p>Each thread needs its own, though one may pass from thread to thread. On a best effort, {@link ConcurrentModificationException} is
 * thrown by a call that overlaps another, and to a thread that reads on after another has dropped the rest of its batch.
 *
 * <p>After any exception but one for a bad buffer, the rest of the batch is lost, and the probe can start another.
 */
public final class JoinProbe implements AutoCloseable {
    /** Each step looks up a batch of rows, or filters a batch of candidates. */
    private static final int STEPS_PER_CALL = 16;

    private static final String ONE_FOR_EACH_THREAD = "give each thread a probe of its own, from JoinTable.newProbe";

    private final JoinTable table;
    private final OutputSpec output;
    private final OutputShape shape;
    private final TableProbe probe;
    private @Nullable RowPairs pending;
    private int delivered;
    private boolean started;
    private final CallGuard guard;
    private @Nullable OutputBatch lent;

    /** The last thread to work on a batch that is not read to its end, and one whose batch another thread has dropped. */
    private @Nullable Thread reader;

    private @Nullable Thread displaced;

    JoinProbe(JoinTable table, JoinSpec spec, TableProbe probe) {
        this.table = table;
        this.probe = probe;
        output = spec.output;
        shape = OutputShape.of(spec.kind);
        guard = new CallGuard("the probe or its table", ONE_FOR_EACH_THREAD, () -> {
            endLease();
            probe.close();
            table.forget(this);
        });
    }

    /**
     * Starts on a batch, and drops what is left of the one before. The batch is copied, so its memory is free at once.
     *
     * @param batch the probe side of each key and comparison, as they were named; and then its selected columns
     * @throws IllegalStateException if unmatched build rows have been asked for, and the kind has such
     */
    public void start(Batch batch) {
        start(batch, false);
    }

    /** As {@link #start(Batch)}, for a batch of these columns. */
    public void start(Column... columns) {
        start(Batch.of(columns));
    }

    /**
     * As {@link #start(Batch)}, for a caller that keeps the batch's memory alive and unchanged until its last row has been read, or the probe
     * starts another or is closed. A large batch is then read where it lies; output columns may be slices of it.
     */
    public void startInPlace(Batch batch) {
        start(batch, true);
    }

    /** As {@link #startInPlace(Batch)}, for a batch of these columns. */
    public void startInPlace(Column... columns) {
        startInPlace(Batch.of(columns));
    }

    private void start(Batch batch, boolean inPlace) {
        begin(() -> probe.start(BatchData.of(batch), inPlace));
    }

    /**
     * Starts on the build rows that had to wait for the last batch: those without a partner in an outer join, and all rows of a
     * kind that returns only the build side. For other kinds there are none. Of a {@linkplain JoinTable#isSpilled spilled} table, these are all rows, which come one partition after another. Probes that all call this share the rows.
     *
     * @throws IllegalStateException if there are such rows, and another probe is in the middle of a batch
     */
    public void startUnmatched() {
        begin(probe::startDeferredRows);
    }

    private void begin(Runnable start) {
        try (var _ = guard.exclusive()) {
            Thread self = Thread.currentThread();
            displaced = reader != null && !self.equals(reader) ? reader : self.equals(displaced) ? null : displaced;
            reader = self;
            endLease();
            pending = null;
            try {
                start.run();
                started = true;
            } catch (Throwable e) {
                fail();
                throw e;
            }
        }
    }

    /**
     * Writes the next rows as ints, from the start of each buffer, with -1 for no partner. It returns after some 16,000 rows or
     * candidates, even if it found nothing. A kind that returns one side does not touch the other's buffer, which may be empty;
     * but {@link JoinKind#MARK} writes its marks to {@code rightRows}, as 1, 0 or -1 for null.
     *
     * @return the number of rows written, which may be 0; or -1 once all have been read
     * @throws IllegalArgumentException if a buffer that is needed has no room for a row, is read-only or overlaps the other
     * @throws IllegalStateException if the join selects columns, and was not {@linkplain Join#withRowIds asked} for row ids
     */
    public int next(MemorySegment leftRows, MemorySegment rightRows) {
        try (var _ = guard.exclusive()) {
            readOn();
            output.checkHasRowIds();
            int room =
                    Math.min(room("leftRows", leftRows, JoinSide.LEFT), room("rightRows", rightRows, JoinSide.RIGHT));
            if (shape.fills(JoinSide.LEFT) && shape.fills(JoinSide.RIGHT)) {
                Arguments.disjoint("leftRows", leftRows, "rightRows", rightRows);
            }
            return fill(leftRows, rightRows, room);
        }
    }

    /**
     * {@return the next rows with their output columns, or null once all have been read} After the next call on this probe, the
     * batch and its columns throw {@link IllegalStateException}. Binary columns may have long offsets whatever the input had.
     */
    public @Nullable JoinBatch nextBatch() {
        try (var _ = guard.exclusive()) {
            readOn();
            RowPairs rows = pendingRows();
            while (rows != null && rows.size == 0) {
                rows = pendingRows();
            }
            if (rows != null) {
                try {
                    lent = probe.output().batchOf(rows, delivered);
                } catch (Throwable e) {
                    fail();
                    throw e;
                }
                delivered += lent.size();
            }
            return lent;
        }
    }

    private void readOn() {
        if (Thread.currentThread().equals(displaced)) {
            throw new ConcurrentModificationException(
                    "another thread has started the probe before this one had read its rows; " + ONE_FOR_EACH_THREAD);
        }
        if (!started) {
            throw new IllegalStateException("the probe has no batch; call start first");
        }
        endLease();
    }

    /** Rows of which the first {@link #delivered} have been read. They may be none; null stands for the end. */
    private @Nullable RowPairs pendingRows() {
        if (pending == null || delivered == pending.size) {
            try {
                pending = probe.next();
            } catch (Throwable e) {
                fail();
                throw e;
            }
            delivered = 0;
        }
        reader = pending == null ? null : Thread.currentThread();
        return pending;
    }

    private void endLease() {
        if (lent != null) {
            lent.end();
            lent = null;
        }
    }

    private int room(String name, MemorySegment buffer, JoinSide side) {
        if (!shape.fills(side)) {
            return Integer.MAX_VALUE;
        }
        Arguments.hasRoom(name, buffer, Integer.BYTES, 1);
        return (int) Math.min(buffer.byteSize() / Integer.BYTES, Integer.MAX_VALUE);
    }

    private int fill(MemorySegment leftRows, MemorySegment rightRows, int room) {
        int written = 0;
        for (int steps = 0; steps < STEPS_PER_CALL && written < room; steps++) {
            RowPairs rows = pendingRows();
            if (rows == null) {
                return written > 0 ? written : -1;
            }
            int count = Math.min(room - written, rows.size - delivered);
            if (shape.fills(JoinSide.LEFT)) {
                Segments.copy(rows.left, delivered, leftRows, Segments.INT, (long) written * Integer.BYTES, count);
            }
            if (shape.fills(JoinSide.RIGHT)) {
                Segments.copy(rows.right, delivered, rightRows, Segments.INT, (long) written * Integer.BYTES, count);
            }
            written += count;
            delivered += count;
        }
        return written;
    }

    private void fail() {
        started = false;
        reader = null;
        pending = null;
        probe.abandon();
    }

    /** Frees this probe's memory. A call that is under way keeps it until its end, and then throws {@link IllegalStateException}. Closing again does nothing. */
    @Override
    public void close() {
        guard.close();
    }

    @Override
    public String toString() {
        return "probe of " + table;
    }
}

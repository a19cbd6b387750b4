package io.lanework.joins;

import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.joins.internal.table.TableProbe;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.Arguments;
import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;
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
    private final OutputSpec output;
    private final OutputShape shape;
    private final TableProbe probe;
    private @Nullable RowPairs pending;
    private int delivered;
    private boolean started;
    private boolean closed;

    JoinProbe(JoinTable table, JoinSpec spec, TableProbe probe) {
        this.table = table;
        this.probe = probe;
        output = spec.output();
        shape = OutputShape.of(spec.kind());
    }

    /**
     * Starts on a batch, and drops what is left of the one before. The batch is copied, so its memory is free at once.
     *
     * @param columns the probe side of each key and comparison, as they were named; and then its selected columns
     * @throws IllegalStateException if unmatched build rows have been asked for, and the kind has such
     */
    public synchronized void start(Column... columns) {
        start(columns, false);
    }

    /**
     * As {@link #start}, for a caller that keeps the batch's memory alive and unchanged until its last row has been read, or the probe
     * starts another or is closed. A lone integer key is then read where it lies, as is all of a large batch; output columns may be slices of it.
     */
    public synchronized void startInPlace(Column... columns) {
        start(columns, true);
    }

    private void start(Column[] columns, boolean inPlace) {
        begin(() -> probe.start(columns, inPlace));
    }

    /**
     * Starts on the build rows that had to wait for the last batch: those without a partner in an outer join, and all rows of a
     * kind that returns only the build side. For other kinds there are none. Of a {@linkplain JoinTable#isSpilled spilled} table, these are all rows, and the first call joins the files. Probes that all call this share the rows.
     *
     * @throws IllegalStateException if there are such rows, and another probe is in the middle of a batch
     */
    public synchronized void startUnmatched() {
        begin(probe::startDeferredRows);
    }

    private void begin(Runnable start) {
        checkOpen();
        pending = null;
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
     * @throws IllegalStateException if the join selects columns, and was not {@linkplain Join#withRowIds asked} for row ids
     */
    public synchronized int next(MemorySegment leftRows, MemorySegment rightRows) {
        checkStarted();
        output.checkHasRowIds();
        int room = Math.min(room("leftRows", leftRows, JoinSide.LEFT), room("rightRows", rightRows, JoinSide.RIGHT));
        if (shape.fills(JoinSide.LEFT) && shape.fills(JoinSide.RIGHT)) {
            Arguments.disjoint("leftRows", leftRows, "rightRows", rightRows);
        }
        try {
            return fill(leftRows, rightRows, room);
        } catch (Throwable e) {
            fail();
            throw e;
        }
    }

    /**
     * {@return the next rows with their output columns, or null once all have been read} The batch is valid until the next call on this
     * probe. Binary columns may have long offsets whatever the input had.
     *
     * @throws IllegalStateException if {@link #next} has left a part of a batch unread
     */
    public synchronized @Nullable JoinBatch nextBatch() {
        checkStarted();
        if (pending != null) {
            throw new IllegalStateException(
                    "next has read only some rows of a batch; read this probe by next or by nextBatch alone");
        }
        try {
            RowPairs rows = probe.next();
            while (rows != null && rows.size == 0) {
                rows = probe.next();
            }
            return rows == null ? null : probe.withColumns(rows);
        } catch (Throwable e) {
            fail();
            throw e;
        }
    }

    private void checkStarted() {
        checkOpen();
        if (!started) {
            throw new IllegalStateException("the probe has no batch; call start first");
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
            if (pending == null) {
                pending = probe.next();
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

    private void fail() {
        started = false;
        pending = null;
        probe.abandon();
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
            probe.close();
        }
        table.forget(this);
    }

    @Override
    public String toString() {
        return "probe of " + table;
    }
}

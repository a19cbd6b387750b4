package io.lanework.spark.internal;

import io.lanework.joins.JoinProbe;
import io.lanework.kernels.Column;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;

/**
 * Reads the pairs of row ids of one streamed batch after another.
 *
 * <p>A probe gives its pairs in any order. Where the streamed order must be kept, a window of the batch is probed, and all of its
 * pairs are sorted. A window with too many pairs for that is halved and probed again; those of a single row need no sorting.
 */
final class Pairs {
    static final int CAPACITY = 2 * KeyBatch.ROWS;

    private final JoinProbe probe;
    private final boolean keepsOrder;
    private final TaskContext context;
    private final int[] streamed = new int[CAPACITY];
    private final int[] build = new int[CAPACITY];
    private final long[] sorted;

    private Column[] keys = {};
    private int rows;
    private int windowStart;
    private int windowRows;
    private int nextStart;
    private boolean probing;

    Pairs(JoinProbe probe, boolean keepsOrder, TaskContext context) {
        this.probe = probe;
        this.keepsOrder = keepsOrder;
        this.context = context;
        sorted = new long[keepsOrder ? CAPACITY : 0];
        Arrays.fill(streamed, -1); // a one-sided kind writes only its own side
        Arrays.fill(build, -1);
    }

    void start(Column[] batch) {
        keys = batch;
        rows = batch[0].size();
        windowRows = rows;
        nextStart = 0;
    }

    /** Starts on the build rows that had to wait for the last batch. */
    void startUnmatched() {
        probe.startUnmatched();
        windowStart = 0;
        probing = true;
    }

    /** Returns how many pairs it read, or 0 at the end of the batch. */
    int next() {
        while (probing || nextStart < rows) {
            if (!probing) {
                startWindow();
            }
            int count = fill();
            if (keepsOrder && probing && windowRows > 1) {
                nextStart = windowStart;
                windowRows /= 2;
                probing = false;
            } else if (count > 0) {
                return keepsOrder ? sort(count) : count;
            }
        }
        return 0;
    }

    private void startWindow() {
        windowStart = nextStart;
        windowRows = Math.min(windowRows, rows - windowStart);
        nextStart += windowRows;
        probe.start(
                Stream.of(keys).map(key -> key.slice(windowStart, windowRows)).toArray(Column[]::new));
        probing = true;
    }

    private int fill() {
        int count = 0;
        while (probing && count < CAPACITY) {
            context.killTaskIfInterrupted();
            long filled = (long) count * Integer.BYTES;
            int read = probe.next(
                    MemorySegment.ofArray(streamed).asSlice(filled),
                    MemorySegment.ofArray(build).asSlice(filled));
            probing = read >= 0;
            count += Math.max(read, 0);
        }
        return count;
    }

    private int sort(int count) {
        for (int i = 0; i < count; i++) {
            sorted[i] = (long) streamed[i] << 32 | Integer.toUnsignedLong(build[i]);
        }
        Arrays.sort(sorted, 0, count); // quick on the few ascending runs that a probe gives
        for (int i = 0; i < count; i++) {
            streamed[i] = (int) (sorted[i] >> 32);
            build[i] = (int) sorted[i];
        }
        return count;
    }

    /** Maps a row id of the probe, or -1, to one of the batch. */
    int inBatch(int probeRow) {
        return probeRow < 0 ? -1 : windowStart + probeRow;
    }

    int streamedRow(int index) {
        return inBatch(streamed[index]);
    }

    int buildRow(int index) {
        return build[index];
    }
}

package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/** The least and the greatest of the signed values seen so far. */
public final class Range {
    public long min = Long.MAX_VALUE;
    public long max = Long.MIN_VALUE;

    /** Scans the first {@code count} native values. */
    public static Range of(MemorySegment values, int width, long count, int workers, Operation operation) {
        Range all = new Range();
        operation.forEachStretch(count, workers, (part, from, to) -> {
            Range range = new Range();
            operation.forEachBatch(
                    from, to, (first, size) -> Scan.of(width).pick(size).widen(range, values, first, size));
            all.include(range);
        });
        return all;
    }

    public synchronized void include(Range other) {
        min = Math.min(min, other.min);
        max = Math.max(max, other.max);
    }

    public boolean isEmpty() {
        return min > max;
    }

    /** The bits that a value takes once the minimum is subtracted, as an unsigned number. */
    public int bits() {
        return Long.SIZE - Long.numberOfLeadingZeros(max - min);
    }
}

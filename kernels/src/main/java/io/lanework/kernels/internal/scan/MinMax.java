package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.NativeWindow;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The least and the greatest of the signed values seen so far. */
public final class MinMax {
    public long min = Long.MAX_VALUE;
    public long max = Long.MIN_VALUE;

    /** Scans the first {@code count} values. */
    public static MinMax of(MemorySegment values, int width, long count, int workers, Operation operation) {
        return of(values, width, count, null, KeyEncoding.NONE, workers, operation);
    }

    /** Scans the encoded values of the rows that are not null. */
    public static MinMax of(ColumnData column, KeyEncoding code, int workers, Operation operation) {
        return of(column.values(), column.width(), column.size(), column.validity(), code, workers, operation);
    }

    private static MinMax of(
            MemorySegment values,
            int width,
            long rows,
            @Nullable Bitmap validity,
            KeyEncoding code,
            int workers,
            Operation operation) {
        MinMax all = new MinMax();
        operation.forEachChunk(rows, workers, (part, from, to) -> {
            MinMax range = new MinMax();
            NativeWindow in = new NativeWindow(values, width, operation);
            boolean staged = validity != null || code.changesKeys();
            MemorySegment stage = operation.allocate(staged ? (long) Segments.batch(from, to) * width : 0);
            long[] present = new long[Segments.BATCH / Long.SIZE];
            operation.forEachBatch(from, to, (row, count) -> {
                long first = in.read(row, count);
                int kept = validity == null ? count : validity.read(row, count, present);
                if (kept < count) {
                    Compaction.of(width).pick(count).keep(in.memory(), first, count, present, stage, 0, count);
                } else if (code.changesKeys()) {
                    Segments.copy(in.memory(), first, stage, 0, count, width);
                } else {
                    Scan.of(width).pick(count).widen(range, in.memory(), first, count);
                    return;
                }
                if (code.changesKeys()) {
                    Encoder.of(width).pick(kept).encode(stage, 0, kept, code);
                }
                Scan.of(width).pick(kept).widen(range, stage, 0, kept);
            });
            all.include(range);
        });
        return all;
    }

    public synchronized void include(MinMax other) {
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

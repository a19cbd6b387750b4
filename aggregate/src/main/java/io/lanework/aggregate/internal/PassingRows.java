package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.BitmapFilter;
import io.lanework.kernels.internal.select.Outputs;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * One worker's reader of the rows that pass the restrictions. Where nearly all do, a batch is taken with gaps. Other rows
 * are filtered, so few at a time that the copy stays in the cache.
 */
final class PassingRows {

    /** A filter stops once so many rows have passed. */
    private static final int ENOUGH = 8 * Segments.BATCH;

    /** A bit for each row of the last batch. */
    final long[] bits = new long[Segments.BATCH / Long.SIZE];

    /** The rows that the last filter has looked at. */
    int span;

    /** Whether it is quicker to read a batch with its gaps than to filter it. */
    static boolean areNearlyAll(int passed, int rows) {
        return 8 * passed >= 7 * rows;
    }

    /** Reads the {@link #bits} of a batch, if there is any restriction, and returns how many rows pass. */
    int read(InputRows rows, int first, int count) {
        return rows.restrictions().isEmpty() ? count : Bitmap.readAll(rows.restrictions(), first, count, bits);
    }

    /** Copies those that pass among up to {@code most} rows to the step's memory. */
    InputRows filter(InputRows rows, int first, int most, Operation step) {
        MemorySegment bitmap = step.memory.allocate(Math.ceilDiv(most, Long.SIZE) * (long) Long.BYTES);
        span = 0;
        for (int passed = 0, count; span < most && passed < ENOUGH; span += count) {
            count = Segments.batch(span, most);
            passed += read(rows, first + span, count);
            Segments.copy(bits, 0, bitmap, Segments.LONG, span / Byte.SIZE, Math.ceilDiv(count, Long.SIZE));
        }
        BitmapFilter filter = new BitmapFilter(new Bitmap(bitmap, 0), span, step);
        Outputs outputs = new Outputs((bytes, _) -> step.spill().allocate(bytes), List.of(), step.workspace);
        BatchData kept = rows.batch().map(filter.count(), column -> filter.column(column.slice(first, span), outputs));
        return new InputRows(kept, List.of(), false);
    }
}

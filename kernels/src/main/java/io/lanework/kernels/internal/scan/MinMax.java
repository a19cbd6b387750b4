package io.lanework.kernels.internal.scan;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.Encoder;
import io.lanework.kernels.internal.key.KeyEncoding;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;

/** The least and the greatest of the signed values seen so far, and the parallel scans that find them. */
public final class MinMax {
    /** Lets no scan stop early. */
    public static final long ANY_SPAN = -1;

    public long min = Long.MAX_VALUE;
    public long max = Long.MIN_VALUE;

    /** One worker's part of a scan. */
    public interface Scanner {
        /** Widens {@code range} to hold the values of a batch of rows. */
        void widen(MinMax range, int firstRow, int count);
    }

    /** The range of all signed numbers of so many bytes. */
    public static MinMax ofWidth(int width) {
        MinMax range = new MinMax();
        range.max = Bitmap.lowBits(Byte.SIZE * width - 1);
        range.min = ~range.max;
        return range;
    }

    /** The range of all raw values of a type of up to 8 bytes. */
    public static MinMax ofType(ColumnType type) {
        MinMax range = ofWidth(Math.max(1, type.byteSize()));
        if (type == ColumnType.BOOLEAN) {
            range.min = 0;
            range.max = 1;
        }
        return range;
    }

    /** A range that holds a column's raw values, those under nulls too. Narrow ones are not worth a scan. */
    public static MinMax around(ColumnData column, long maxSpan, Operation operation) {
        if (!column.isFlat()) {
            return around(column.entries(), maxSpan, operation);
        }
        return column.isNarrow()
                ? ofType(column.type())
                : of(
                        TupleSource.of(Tuples.ofKeys(column.values(), column.width())),
                        operation.workers.countFor(column.size()),
                        maxSpan,
                        operation);
    }

    /** Scans rows with a scanner for each worker. A worker stops early once its values span {@code maxSpan}, an unsigned number. */
    public static MinMax of(int rows, int workers, long maxSpan, Operation operation, Supplier<Scanner> newScanner) {
        MinMax all = new MinMax();
        operation.workers.forEachChunk(rows, workers, (part, from, to) -> {
            MinMax range = new MinMax();
            Scanner scanner = newScanner.get();
            for (long row = from; row < to && range.spansLessThan(maxSpan); row += Segments.BATCH) {
                operation.checkCancelled();
                scanner.widen(range, (int) row, Segments.batch(row, to));
            }
            all.include(range);
        });
        return all;
    }

    /** Scans the keys of a source. */
    public static MinMax of(TupleSource source, int workers, long maxSpan, Operation operation) {
        return of(source.rows(), workers, maxSpan, operation, () -> {
            TupleSource.Reader reader = source.open(operation);
            return (range, firstRow, count) -> {
                TupleBatch batch = reader.keys(firstRow, count);
                RangeKernel.of(source.keyWidth()).pick(batch.size).widen(range, batch.keys, batch.firstKey, batch.size);
            };
        });
    }

    /** Scans the first {@code count} values. */
    public static MinMax of(MemorySegment values, int width, long count, int workers, Operation operation) {
        return of(TupleSource.of(Tuples.ofKeys(values.asSlice(0, count * width), width)), workers, ANY_SPAN, operation);
    }

    /** Scans the encoded values of the rows that are not null. */
    public static MinMax of(ColumnData column, KeyEncoding encoding, int workers, Operation operation) {
        int width = column.laneWidth();
        Bitmap validity = column.validity();
        if (validity == null && !encoding.changesKeys() && !column.isNarrow() && column.isFlat()) {
            return of(column.values(), width, column.size(), workers, operation);
        }
        return of(column.size(), workers, ANY_SPAN, operation, () -> {
            ColumnWindow in = new ColumnWindow(column, operation);
            MemorySegment kept = operation.memory.allocate((long) Segments.batch(0, column.size()) * width);
            long[] present = new long[Segments.BATCH / Long.SIZE];
            return (range, firstRow, count) -> {
                long first = in.read(firstRow, count);
                int size = validity == null ? count : validity.read(firstRow, count, present);
                if (size < count) {
                    Compaction.of(width).pick(count).keep(in.memory(), first, count, present, kept, 0, count);
                } else {
                    Segments.copy(in.memory(), first, kept, 0, count, width);
                }
                if (encoding.changesKeys()) {
                    Encoder.of(width).pick(size).encode(kept, 0, size, encoding);
                }
                RangeKernel.of(width).pick(size).widen(range, kept, 0, size);
            };
        });
    }

    public boolean spansLessThan(long maxSpan) {
        return isEmpty() || maxSpan == ANY_SPAN || Long.compareUnsigned(max - min, maxSpan) < 0;
    }

    public synchronized void include(MinMax other) {
        min = Math.min(min, other.min);
        max = Math.max(max, other.max);
    }

    /** Widens this range to hold the first {@code count} values. Below AVX-512, C2 leaves such a loop scalar and slow. */
    public MinMax widen(long[] values, int count) {
        LongArrayRange.DISPATCH.pick(count).widen(this, values, 0, count);
        return this;
    }

    public boolean isEmpty() {
        return min > max;
    }

    /** The bits that a value takes once the minimum is subtracted, as an unsigned number. */
    public int bits() {
        return Bitmap.bitsFor(max - min);
    }
}

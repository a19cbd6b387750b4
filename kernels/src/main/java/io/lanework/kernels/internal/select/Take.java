package io.lanework.kernels.internal.select;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.BitWriter;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.exec.WorkspaceState;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.predicate.Comparer;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of columns by their ids, after one pass over those that checks them and looks for a -1. */
public final class Take {
    /** Null for all rows in their order. */
    private final @Nullable MemorySegment rows;

    private final int count;
    private final int workers;
    private final Operation operation;
    private final boolean anyMissing;

    /** @param size the rows of each column */
    public Take(MemorySegment rows, int size, Operation operation) {
        this.rows = rows;
        this.operation = operation;
        count = (int) (rows.byteSize() / Integer.BYTES);
        workers = operation.workers.countFor(count);
        MinMax range = MinMax.of(rows, Integer.BYTES, count, workers, operation);
        if (range.min < -1 || range.max >= size) {
            throw badRowId(rows, size);
        }
        anyMissing = range.min < 0;
    }

    /** A batch of plain values needs no scratch memory and no workers, and so is taken without the objects that manage those. */
    public static Column of(ColumnData column, MemorySegment rows, Outputs outputs, WorkspaceState workspace) {
        int count = (int) (rows.byteSize() / Integer.BYTES);
        if (count > Segments.BATCH
                || column.type() == ColumnType.BINARY
                || column.isNarrow()
                || !column.isFlat()
                || column.validity() != null
                || !areAllBelow(rows, count, column.size())) {
            try (Operation operation = Operation.begin(workspace)) {
                return new Take(rows, column.size(), operation)
                        .from(ColumnData.openEncoded("column", column, operation), outputs);
            }
        }
        workspace.checkCancelled();
        MemorySegment values = outputs.allocate((long) count * column.width());
        if (rows.isNative() && values.isNative()) {
            Gather.from(column.values(), column.width()).gather(rows, 0, count, values, 0);
        } else {
            Gather.gatherAny(column.values(), column.width(), rows, 0, count, values, 0);
        }
        return ColumnData.of(column.type(), values);
    }

    private static boolean areAllBelow(MemorySegment rows, int count, int limit) {
        long outside = 0;
        for (int i = 0; i < count; i++) {
            long row = Segments.read(rows, Integer.BYTES, (long) i * Integer.BYTES);
            outside |= row | (limit - 1 - row);
        }
        return outside >= 0;
    }

    private Take(int size, Operation operation) {
        this.operation = operation;
        rows = null;
        count = size;
        workers = operation.workers.countFor(count);
        anyMissing = false;
    }

    /** Takes every row of columns of this size, which copies or decodes them. */
    public static Take all(int size, Operation operation) {
        return new Take(size, operation);
    }

    /** Returns the rows of a column. Of a dictionary it takes only the codes. */
    public ColumnData from(ColumnData column, Outputs outputs) {
        return from(new BatchData(column.size(), List.of(column)), outputs::allocate)
                .data()
                .getFirst();
    }

    /** As for a column, for each of a batch; through a {@link RowLayout} where that pays. */
    public BatchData from(BatchData batch, LongFunction<MemorySegment> memory) {
        BatchData taken = flat(batch.map(batch.size(), ColumnData::codesWithNulls), memory);
        Iterator<ColumnData> codes = taken.data().iterator();
        return batch.map(count, column -> column.withCodes(codes.next()));
    }

    /** As {@link #from(BatchData, LongFunction)}, but all columns come flat. */
    public BatchData flat(BatchData batch, LongFunction<MemorySegment> memory) {
        try (Operation step = operation.nested()) {
            return flat(batch, rows == null ? null : RowLayout.forTake(batch, rows, step), memory);
        }
    }

    /** Reads those columns from a layout that it holds. */
    public BatchData flat(BatchData batch, @Nullable RowLayout layout, LongFunction<MemorySegment> memory) {
        if (layout == null) {
            return batch.map(count, column -> flat(column, memory));
        }
        try (Operation step = operation.nested()) {
            RowTake byRows = new RowTake(layout, this::newRowIds, count, memory, step);
            List<Supplier<ColumnData>> columns =
                    batch.data().stream().filter(layout::holds).map(byRows::add).toList();
            byRows.run();
            Iterator<Supplier<ColumnData>> values = columns.iterator();
            return batch.map(
                    count,
                    column -> layout.holds(column)
                            ? withValidity(values.next().get(), validityOf(column, memory))
                            : flat(column, memory));
        }
    }

    /** Returns the rows of a column of any encoding as a flat one. */
    public ColumnData flat(ColumnData column, LongFunction<MemorySegment> memory) {
        Bitmap validity = validityOf(column, memory);
        ColumnData result = column.type() == ColumnType.BINARY
                ? new BinaryTake(column, this::newRowIds, validity, operation).run(count, memory)
                : takeValues(column, memory.apply(ColumnData.bytesFor(column.type(), count)));
        return withValidity(result, validity);
    }

    private @Nullable Bitmap validityOf(ColumnData column, LongFunction<MemorySegment> memory) {
        if (!anyMissing && column.validity() == null) {
            return null;
        }
        MemorySegment bitmap = memory.apply(Math.ceilDiv(count, Byte.SIZE));
        takeValidity(column, bitmap);
        return new Bitmap(bitmap, 0);
    }

    private static ColumnData withValidity(ColumnData values, @Nullable Bitmap validity) {
        return validity == null ? values : values.withValidity(validity.bytes(), 0);
    }

    private RowIds newRowIds() {
        return new RowIds(rows, count, anyMissing, operation);
    }

    private static IllegalArgumentException badRowId(MemorySegment rows, int size) {
        int i = 0;
        int row = rows.getAtIndex(Segments.INT, i);
        while (row >= -1 && row < size) {
            row = rows.getAtIndex(Segments.INT, ++i);
        }
        return new IllegalArgumentException("rows[" + i + "] is " + row + ", but the column has " + size
                + " rows; a row id must be below that, or -1 for null");
    }

    private void takeValidity(ColumnData column, MemorySegment bitmap) {
        operation.workers.forEachChunk(count, workers, (part, from, to) -> {
            RowIds ids = newRowIds();
            BitWriter writer = new BitWriter(bitmap, from);
            operation.workers.forEachBatch(from, to, (row, size) -> {
                if (rows == null) {
                    writer.append(column.slice((int) row, size).validity(), size);
                    return;
                }
                long first = ids.read(row, size);
                for (int i = 0; i < size; i += Long.SIZE) {
                    int length = Math.min(Long.SIZE, size - i);
                    writer.append(presentBits(column, ids.found[i / Long.SIZE], ids.memory, first + i, length), length);
                }
            });
            writer.finish();
        });
    }

    /** Replaces each -1 in a batch of native row ids by 0, and sets the bits of the others. */
    public static void zeroMissing(MemorySegment ids, int count, long[] found) {
        Comparer.of(Integer.BYTES).pick(count).within(ids, 0, count, 0, Integer.MAX_VALUE, found);
        ids = Segments.asNative(ids);
        for (int i = 0; i < count; i++) {
            NativeMemory.setInt(ids, 4L * i, Math.max(NativeMemory.getInt(ids, 4L * i), 0));
        }
    }

    /** A bit for each of up to 64 row ids, which is set if its row was {@code found} and is not null. */
    static long presentBits(ColumnData column, long found, MemorySegment ids, long first, int count) {
        long word = found & Bitmap.lowBits(count);
        return word == 0 || column.validity() == null
                ? word
                : word & column.validity().gather(ids, first, count);
    }

    private ColumnData takeValues(ColumnData column, MemorySegment values) {
        if (column.size() == 0) {
            return ColumnData.of(column.type(), count, values.fill((byte) 0)); // there is no row 0 to stand in for -1
        }
        operation.workers.forEachChunk(
                count,
                workers,
                (part, from, to) -> operation.workers.forEachBatch(from, to, newGatherer(column, newRowIds(), values)));
        return ColumnData.of(column.type(), count, values);
    }

    private Workers.BatchTask newGatherer(ColumnData column, RowIds ids, MemorySegment values) {
        Gather gather = Gather.from(column, Segments.batch(0, count), operation);
        Gather into = column.isNarrow() ? gather : toAnyMemory(gather, values, column.width(), operation);
        return (row, size) -> into.gather(ids.memory, ids.read(row, size), size, values, row);
    }

    /** Lets one worker's gather write to {@code values}, which may lie on the heap. */
    static Gather toAnyMemory(Gather gather, MemorySegment values, int width, Operation operation) {
        NativeWindow out = new NativeWindow(values, width, operation);
        return (ids, first, size, _, row) -> {
            gather.gather(ids, first, size, out.memory(), out.indexOf(row));
            out.flush(row, size);
        };
    }
}

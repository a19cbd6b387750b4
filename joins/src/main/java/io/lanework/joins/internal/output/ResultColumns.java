package io.lanework.joins.internal.output;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.BitWriter;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Makes the whole output columns of one side of a collected result. */
public final class ResultColumns {
    private final SideOutput side;
    private final MemorySegment payloads;
    private final int rows;
    private final ColumnData[] columns;

    /** For the strings, which are taken once their lengths are known. */
    private final MemorySegment rowIds;

    private ResultColumns(
            SideOutput side, MemorySegment payloads, LongFunction<MemorySegment> memory, Operation operation) {
        this.side = side;
        this.payloads = payloads;
        rows = (int) (payloads.byteSize() / Integer.BYTES);
        columns = side.plan().columns().toArray(new ColumnData[0]);
        boolean hasStrings = false;
        for (int i = 0; i < columns.length; i++) {
            hasStrings |= isBinary(i);
            columns[i] = isBinary(i) ? columns[i] : allocateLike(columns[i], memory);
        }
        rowIds = operation.spill().allocate(hasStrings ? payloads.byteSize() : 0);
    }

    /** Returns the columns of a side whose payloads are its row ids, which is a take. */
    public static List<ColumnData> byRowIds(
            List<ColumnData> columns, MemorySegment rowIds, LongFunction<MemorySegment> memory, Operation operation) {
        return columns.isEmpty()
                ? columns
                : new Take(rowIds, columns.getFirst().size(), operation)
                        .flat(BatchData.of(columns), memory)
                        .data();
    }

    /** Returns the columns of a side whose values have travelled early, given its payloads as ints. */
    public static List<ColumnData> byPayloads(
            SideOutput side, MemorySegment payloads, LongFunction<MemorySegment> memory, Operation operation) {
        ResultColumns result = new ResultColumns(side, payloads, memory, operation);
        operation.workers.forEachChunk(
                result.rows,
                operation.workers.countFor(result.rows),
                (_, from, to) -> result.fill(from, to, operation));
        List<ColumnData> strings = Stream.of(result.columns)
                .filter(column -> column.type() == ColumnType.BINARY)
                .toList();
        Iterator<ColumnData> taken =
                byRowIds(strings, result.rowIds, memory, operation).iterator();
        return Stream.of(result.columns)
                .map(column -> column.type() == ColumnType.BINARY ? taken.next() : column)
                .toList();
    }

    private boolean isBinary(int column) {
        return columns[column].type() == ColumnType.BINARY;
    }

    private ColumnData allocateLike(ColumnData input, LongFunction<MemorySegment> memory) {
        ColumnData column = ColumnData.of(input.type(), rows, memory.apply(ColumnData.bytesFor(input.type(), rows)));
        return side.plan().mayBeMissing() || input.validity() != null
                ? column.withValidity(memory.apply(Math.ceilDiv(rows, Long.SIZE) * (long) Long.BYTES), 0)
                : column;
    }

    /** Starts at a multiple of 64. */
    private void fill(long from, long to, Operation operation) {
        int[] batch = new int[Segments.batch(from, to)];

        SideMaterializer materializer =
                new SideMaterializer(side, side.plan().columns(), new int[batch.length], operation);
        operation.workers.forEachBatch(from, to, (first, count) -> {
            Segments.copy(payloads, Segments.INT, first * Integer.BYTES, batch, 0, count);
            materializer.start(batch, count, false);
            for (int i = 0; i < columns.length; i++) {
                if (!isBinary(i)) {
                    copy(materializer.column(i, 0), columns[i], first);
                }
            }
            if (rowIds.byteSize() > 0) {
                materializer.copyRowIds(rowIds, first);
            }
        });
    }

    private static void copy(ColumnData batch, ColumnData whole, long first) {
        if (batch.type() == ColumnType.BOOLEAN) {
            new BitWriter(whole.values(), first)
                    .append(batch.bits(), batch.size())
                    .finish();
        } else {
            Segments.copy(batch.values(), 0, whole.values(), first, batch.size(), batch.width());
        }
        if (whole.validity() != null) {
            new BitWriter(whole.validity().bytes(), first)
                    .append(batch.validity(), batch.size())
                    .finish();
        }
    }
}

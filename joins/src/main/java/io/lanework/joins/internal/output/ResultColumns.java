package io.lanework.joins.internal.output;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.column.BitWriter;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;

/** Makes the whole output columns of one side of a collected result. */
public final class ResultColumns {
    private final SideOutput side;
    private final MemorySegment payloads;
    private final int rows;
    private final ColumnData[] columns;

    /** For the strings, which are taken once their lengths are known. */
    private final MemorySegment rowIds;

    private ResultColumns(SideOutput side, MemorySegment payloads, SegmentAllocator allocator, Operation operation) {
        this.side = side;
        this.payloads = payloads;
        rows = (int) (payloads.byteSize() / Integer.BYTES);
        columns = side.plan().columns().toArray(new ColumnData[0]);
        boolean hasStrings = false;
        for (int i = 0; i < columns.length; i++) {
            hasStrings |= isBinary(i);
            columns[i] = isBinary(i) ? columns[i] : allocateLike(columns[i], allocator);
        }
        rowIds = hasStrings && !side.plan().keepsRowIds() ? operation.spill().allocate(payloads.byteSize()) : payloads;
    }

    /**
     * Returns the columns, in memory from {@code allocator}.
     *
     * @param payloads that side's row ids, or what was carried in their place, as ints
     */
    public static List<ColumnData> of(
            SideOutput side, MemorySegment payloads, SegmentAllocator allocator, Operation operation) {
        if (side.plan().columns().isEmpty()) {
            return List.of();
        }
        ResultColumns result = new ResultColumns(side, payloads, allocator, operation);
        operation.workers.forEachChunk(
                result.rows,
                operation.workers.countFor(result.rows),
                (_, from, to) -> result.fill(from, to, operation));
        ColumnData[] columns = result.columns;
        for (int i = 0; i < columns.length; i++) {
            if (result.isBinary(i)) {
                columns[i] =
                        (ColumnData) Selections.take(columns[i], result.rowIds, allocator, operation.asWorkspace());
            }
        }
        return List.of(columns);
    }

    private boolean isBinary(int column) {
        return columns[column].type() == ColumnType.BINARY;
    }

    private ColumnData allocateLike(ColumnData input, SegmentAllocator allocator) {
        ColumnData column =
                ColumnData.of(input.type(), rows, allocator.allocate(ColumnData.bytesFor(input.type(), rows)));
        return side.plan().mayBeMissing() || input.validity() != null
                ? column.withValidity(allocator.allocate(Math.ceilDiv(rows, Long.SIZE) * (long) Long.BYTES), 0)
                : column;
    }

    /** Starts at a multiple of 64. */
    private void fill(long from, long to, Operation operation) {
        int[] batch = new int[Segments.batch(from, to)];

        SideMaterializer materializer = new SideMaterializer(side, batch.length, operation);
        operation.workers.forEachBatch(from, to, (first, count) -> {
            MemorySegment.copy(payloads, Segments.INT, first * Integer.BYTES, batch, 0, count);
            materializer.start(batch, count);
            for (int i = 0; i < columns.length; i++) {
                if (!isBinary(i)) {
                    copy(materializer.column(i, 0), columns[i], first);
                }
            }
            if (!rowIds.equals(payloads)) {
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

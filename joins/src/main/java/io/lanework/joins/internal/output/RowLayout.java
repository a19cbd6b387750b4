package io.lanework.joins.internal.output;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.Gather;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Columns of fixed width, copied into one array of rows, so that fetching a row's values costs one cache miss. The widest come
 * first, which keeps each aligned, and narrow ones take an int. Nulls stay in the columns' own bitmaps.
 */
public final class RowLayout {
    private final List<ColumnData> columns;
    private final boolean withRowIds;
    private final int rowBytes;
    private final MemorySegment rows;

    /** @param withRowIds whether each row ends with its id, because its place is another */
    RowLayout(List<ColumnData> columns, boolean withRowIds, int rowBytes, long places, Operation operation) {
        this.columns = columns.stream()
                .sorted(Comparator.comparingInt(column -> -column.laneWidth()))
                .toList();
        this.withRowIds = withRowIds;
        this.rowBytes = rowBytes;
        rows = operation.memory.allocate(Math.max(places, 1) * rowBytes);
        rows.asSlice(0, rowBytes).fill((byte) 0); // place 0 stands in for a missing row
    }

    /** Lays out those of {@code columns} that have a fixed width, each row at its own id. */
    static RowLayout inOrder(List<ColumnData> columns, Operation operation) {
        int count = columns.getFirst().size();
        RowLayout layout = new RowLayout(ofFixedWidth(columns), false, lineFriendlyBytes(columns), count, operation);
        operation.workers.forEachChunk(count, operation.workers.countFor(count), (part, from, to) -> {
            int[] ids = new int[Segments.batch(from, to)];
            operation.workers.forEachBatch(from, to, (first, size) -> {
                Arrays.setAll(ids, i -> (int) first + i);
                layout.write(ids, ids, size);
            });
        });
        return layout;
    }

    /** The bytes of {@link #inOrder}, or 0 if there is nothing to gain . */
    public static long bytesInOrder(List<ColumnData> columns) {
        return ofFixedWidth(columns).size() < 2 ? 0 : (long) columns.getFirst().size() * lineFriendlyBytes(columns);
    }

    /** Whether the columns outgrow the cache, and there is ample memory for their copy {@link #inOrder}. */
    public static boolean fits(List<ColumnData> columns, Operation operation) {
        long bytes = bytesInOrder(columns);
        return bytes > operation.caches().level2() && bytes <= operation.memory.available() / 8;
    }

    private static List<ColumnData> ofFixedWidth(List<ColumnData> columns) {
        return columns.stream()
                .filter(column -> column.type() != ColumnType.BINARY)
                .toList();
    }

    /** A row within a cache line never straddles two. */
    private static int lineFriendlyBytes(List<ColumnData> columns) {
        int bytes =
                ofFixedWidth(columns).stream().mapToInt(ColumnData::laneWidth).sum();
        return bytes <= 64 ? 1 << Bitmap.bitsFor(bytes - 1L) : Math.ceilDiv(bytes, 16) * 16;
    }

    /** Copies a batch of rows, whose ids ascend, to their places. */
    void write(int[] ids, int[] places, int count) {
        long byteOffset = 0;
        for (int i = 0; i < columns.size(); i++) {
            ColumnData column = columns.get(i);
            for (int part = 0; part < column.laneWidth(); part += Long.BYTES) {
                write(column, part, ids, places, count, byteOffset + part);
            }
            byteOffset += column.laneWidth();
        }
        MemorySegment out = Segments.asNative(rows);
        for (int i = 0; withRowIds && i < count; i++) {
            out.set(Segments.INT, (long) places[i] * rowBytes + byteOffset, ids[i]);
        }
    }

    private void write(ColumnData column, long part, int[] ids, int[] places, int count, long byteOffset) {
        MemorySegment in = column.values();
        MemorySegment out = Segments.asNative(rows);
        long width = column.laneWidth();
        long stride = rowBytes;
        if (column.isNarrow()) {
            for (int i = 0; i < count; i++) {
                out.set(Segments.INT, places[i] * stride + byteOffset, (int) column.rawValue(ids[i]));
            }
        } else if (width == Integer.BYTES) {
            for (int i = 0; i < count; i++) {
                out.set(Segments.INT, places[i] * stride + byteOffset, (int)
                        Segments.read(in, Integer.BYTES, 4L * ids[i]));
            }
        } else {
            for (int i = 0; i < count; i++) {
                out.set(
                        Segments.LONG,
                        places[i] * stride + byteOffset,
                        Segments.read(in, Long.BYTES, ids[i] * width + part));
            }
        }
    }

    private long byteOffset(int column) {
        return columns.subList(0, column).stream()
                .mapToLong(ColumnData::laneWidth)
                .sum();
    }

    /** What reads a column by the places of its rows, or null if it is not among these. */
    @Nullable
    Gather gather(ColumnData column) {
        int index = columns.indexOf(column);
        return index < 0 ? null : Gather.strided(rows.asSlice(byteOffset(index)), column.laneWidth(), rowBytes);
    }

    /** What reads the ids of the rows by their places, if they are kept. */
    @Nullable
    Gather rowIds() {
        return withRowIds ? Gather.strided(rows.asSlice(byteOffset(columns.size())), Integer.BYTES, rowBytes) : null;
    }
}

package io.lanework.sort.internal.table;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.BitmapFilter;
import io.lanework.kernels.internal.select.Outputs;
import io.lanework.sort.internal.rows.GroupThresholds;
import io.lanework.sort.internal.rows.PeerGroups;
import io.lanework.sort.internal.rows.RowOrder;
import io.lanework.sort.internal.rows.RowSort;
import io.lanework.sort.internal.rows.SortColumn;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of a batch are sorted, and which are kept.
 *
 * @param keys the orders of the batch's first columns; their own columns count for nothing
 * @param outputs the places in the batch of the columns that the caller gets
 * @param groupColumns how many of the keys make up a group, of which {@code groupLimit} rows are kept; 0 if there are no groups
 */
public record SortSpec(List<SortColumn> keys, List<Integer> outputs, long limit, int groupColumns, long groupLimit) {
    boolean dropsRows() {
        return limit < Long.MAX_VALUE || groupColumns > 0;
    }

    /** The keys, as columns of a batch. */
    List<SortColumn> keysOf(BatchData rows) {
        return IntStream.range(0, keys.size())
                .mapToObj(i -> keys.get(i).on(rows.data().get(i)))
                .toList();
    }

    RowOrder rankedOrderOf(BatchData rows, @Nullable Bitmap restriction, Operation operation) {
        RowOrder order = RowOrder.of(keysOf(rows), restriction, operation);
        return order.ranked(rowsToSort(order), operation);
    }

    BatchData outputsOf(BatchData rows) {
        return new BatchData(rows.size(), outputs.stream().map(rows.data()::get).toList());
    }

    /** The first rows of an order that have to be found. */
    int rowsToSort(RowOrder order) {
        return groupColumns > 0 ? order.count() : (int) Math.min(limit, order.count());
    }

    /** The scratch memory of {@link #sortedIds}. */
    long bytesFor(RowOrder order, Operation operation) {
        int count = rowsToSort(order);
        return RowSort.bytesFor(order, count, operation) + (long) count * Integer.BYTES;
    }

    /** Returns the ids of the rows that are kept, in their order, as ints in scratch memory. */
    MemorySegment sortedIds(RowOrder all, Operation operation) {
        RowOrder order = groupColumns > 0 ? GroupThresholds.narrow(all, groupColumns, groupLimit, operation) : all;
        MemorySegment ids = operation.memory.allocate((long) rowsToSort(order) * Integer.BYTES);
        if (ids.byteSize() == 0) {
            return ids;
        }
        RowSort.writeRows(order, ids, operation);
        return withinLimits(order, ids, 0, operation);
    }

    /**
     * Drops the sorted ids that lie past the limits.
     *
     * @param earlierPeers the rows of the first group that have come before these
     */
    MemorySegment withinLimits(RowOrder order, MemorySegment ids, long earlierPeers, Operation operation) {
        MemorySegment kept = groupColumns == 0 ? ids : firstOfEachGroup(order, ids, earlierPeers, operation);
        return kept.asSlice(0, Math.min(kept.byteSize() / Integer.BYTES, limit) * Integer.BYTES);
    }

    private MemorySegment firstOfEachGroup(RowOrder order, MemorySegment ids, long earlierPeers, Operation operation) {
        int count = (int) (ids.byteSize() / Integer.BYTES);
        MemorySegment keep = operation.memory.allocate(Math.ceilDiv(count, Long.SIZE) * (long) Long.BYTES);
        new PeerGroups(order.columns().subList(0, groupColumns), ids, operation)
                .forEachBatch((first, size, groupStarts) -> {
                    for (int done = 0; done < size; done += Long.SIZE) {
                        long word = 0;
                        for (int i = done; i < Math.min(done + Long.SIZE, size); i++) {
                            long before = first + i - (groupStarts[i] == 0 ? -earlierPeers : groupStarts[i]);
                            word |= ((before - groupLimit) >>> 63) << i;
                        }
                        keep.setAtIndex(Segments.LONG, (first + done) / Long.SIZE, word);
                    }
                });
        Outputs scratch = new Outputs((bytes, _) -> operation.memory.allocate(bytes), List.of(), operation.workspace);
        return new BitmapFilter(new Bitmap(keep, 0), count, operation)
                .column(ColumnData.of(ColumnType.INT, ids), scratch)
                .values();
    }

    /** Compares two rows by the first {@code count} keys. */
    int compare(int count, BatchData left, int leftRow, BatchData right, int rightRow) {
        int order = 0;
        for (int i = 0; i < count && order == 0; i++) {
            order = keys.get(i)
                    .compare(left.data().get(i), leftRow, right.data().get(i), rightRow);
        }
        return order;
    }
}

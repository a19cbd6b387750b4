package io.lanework.joins.internal.table;

import io.lanework.hash.BloomFilter;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Bounds and Bloom filters of a build key, by which a scan of the probe side can skip rows. */
public final class RuntimeFilters {
    private RuntimeFilters() {}

    public static Column bounds(List<ColumnData> pieces, SegmentAllocator allocator, Workspace workspace) {
        SegmentAllocator heap = (bytes, _) -> MemorySegment.ofArray(new byte[Math.toIntExact(bytes)]);
        List<Column> ofEach =
                pieces.stream().map(piece -> bounds(piece, heap, workspace)).toList();
        return bounds(Selections.concat(ofEach, heap), allocator, workspace);
    }

    private static Column bounds(Column key, SegmentAllocator allocator, Workspace workspace) {
        MemorySegment rows = MemorySegment.ofArray(new int[key.nullCount() < key.size() ? 2 : 0]);
        if (rows.byteSize() > 0) {
            Sorts.topK(OrderBy.of(key), 1, rows.asSlice(0, Integer.BYTES), workspace);
            Sorts.topK(OrderBy.of(key, SortOrder.DESCENDING), 1, rows.asSlice(Integer.BYTES), workspace);
        }
        return Selections.take(key, rows, allocator);
    }

    /** Fills a filter with the values of a key, as a column of {@code probeType} would hold them. */
    public static void insert(ColumnData key, ColumnType probeType, BloomFilter filter) {
        if (key.type() == probeType) {
            filter.insert(key);
            return;
        }
        for (long first = 0; first < key.size(); first += Segments.BATCH) {
            ColumnData some = key.slice((int) first, Segments.batch(first, key.size()));
            LongStream values = IntStream.range(0, some.size())
                    .filter(row -> !some.isNull(row))
                    .mapToLong(some::rawValue);
            filter.insert(
                    probeType == ColumnType.LONG
                            ? Column.of(values.toArray())
                            : Column.of(values.filter(value -> value == (int) value)
                                    .mapToInt(value -> (int) value)
                                    .toArray()));
        }
    }
}

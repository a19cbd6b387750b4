package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Sorts the entries of a dictionary once, so that its rows can be sorted by ints. */
final class DictionaryRanks {
    /** Its rank, id and word, and what it takes to find the entries in use. */
    static final int BYTES_PER_ENTRY = 32;

    private DictionaryRanks() {}

    /** Returns a column that orders the rows alike. Equal entries get the same rank. */
    static SortColumn of(SortColumn by, Operation operation) {
        ColumnData column = Dictionary.compact(by.column(), operation);
        if (column.dictionaryOrNull() == null) {
            return by.on(column);
        }
        List<SortColumn> entries = List.of(by.on(column.entries()));
        int count = column.entries().size();
        MemorySegment ranks = operation.spill().allocate((long) count * Integer.BYTES);
        try (Operation step = operation.nested()) {
            MemorySegment sorted = step.memory.allocate(ranks.byteSize());
            RowSort.writeRows(RowOrder.of(entries), sorted, step);
            new PeerGroups(entries, sorted, step).forEachBatch((first, size, groupStarts) -> {
                MemorySegment ids = Segments.asNative(sorted);
                MemorySegment out = Segments.asNative(ranks);
                for (int i = 0; i < size; i++) {
                    NativeMemory.setInt(out, 4L * NativeMemory.getInt(ids, 4L * (first + i)), groupStarts[i]);
                }
            });
        }
        return new SortColumn(
                column.withEntries(ColumnData.of(ColumnType.INT, ranks)), false, false, by.nullsFirst(), false);
    }
}

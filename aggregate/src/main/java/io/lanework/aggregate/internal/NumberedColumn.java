package io.lanework.aggregate.internal;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.table.DistinctKeys;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.select.Take;
import io.lanework.sort.OrderBy;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dictionary column whose distinct entries have been numbered. The rows are grouped, aggregated, partitioned and
 * spilled as those numbers, and only the groups get their values back.
 *
 * @param numbers an integer for each row: its code itself, if that will do
 * @param values the value of each number
 * @param column the caller's column
 */
record NumberedColumn(ColumnData numbers, ColumnData values, ColumnData column) {
    /** One thread numbers the entries, which pays from so many rows for each on. */
    private static final int ROWS_PER_ENTRY = 4;

    /** They cannot spill, so they may take only this fraction of the memory. */
    private static final int SHARE_OF_MEMORY = 8;

    /** What a table with room to spare takes for an entry, beside twice its value. */
    private static final int BYTES_PER_ENTRY = 128;

    /**
     * Takes an opened column. Returns null if that is no dictionary, or is better read by value.
     *
     * @param inOrder whether the numbers must be ordered as the values are
     */
    static @Nullable NumberedColumn of(ColumnData column, boolean inOrder, Operation operation) {
        if (column.dictionaryOrNull() == null || column.entries().size() == 0) {
            return null;
        }
        ColumnData all = column.entries();
        if (all.size() > column.size() / ROWS_PER_ENTRY
                || 2 * all.usedBytes() + (long) BYTES_PER_ENTRY * all.size()
                        > operation.memory.obtainable() / SHARE_OF_MEMORY) {
            return null;
        }
        ColumnData compact = Dictionary.compact(column, operation);
        ColumnData entries = compact.entries();
        DistinctKeys distinct = new DistinctKeys(List.of(column.type()), operation);
        MemorySegment numbers = operation.memory.allocate((long) entries.size() * Integer.BYTES);
        if (inOrder) {
            distinct.add(new KeyColumns("entries", List.of(sorted(entries, operation))), null, operation);
        }
        distinct.add(new KeyColumns("entries", List.of(entries)), numbers, operation);
        boolean areCodes = !inOrder && distinct.size() == entries.size();
        return new NumberedColumn(
                areCodes ? compact.codesWithNulls() : compact.withEntries(ColumnData.of(ColumnType.INT, numbers)),
                distinct.keys(0),
                column);
    }

    private static ColumnData sorted(ColumnData entries, Operation operation) {
        MemorySegment order = operation.memory.allocate((long) entries.size() * Integer.BYTES);
        Sorts.argsort(OrderBy.of(entries), order, operation.asWorkspace());
        return new Take(order, entries.size(), operation).flat(entries, operation.memory::allocate);
    }

    /** The values of some numbers, in the step's memory. Codes that serve as numbers are checked only here. */
    ColumnData decode(ColumnData some, Operation step) {
        try {
            return column.withEntries(values).withCodes(some).flat(step);
        } catch (IllegalArgumentException badCode) {
            KeyBatch batch = new KeyBatch(column.size());
            step.workers.forEachBatch(0, column.size(), (first, count) -> {
                batch.selectFrom((int) first, count);
                var _ = batch.atEntries(column); // names the caller's row
            });
            throw badCode;
        }
    }
}

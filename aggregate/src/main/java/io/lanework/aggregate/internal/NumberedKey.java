package io.lanework.aggregate.internal;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.table.DistinctKeys;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key column whose dictionary's distinct entries have been numbered. The rows are grouped, partitioned and spilled by
 * those ints, and only the groups get their values back.
 *
 * @param numbers an int for each row
 * @param values the value of each number
 */
record NumberedKey(ColumnData numbers, ColumnData values) {
    /** One thread numbers the entries, which pays from so many rows for each on. */
    private static final int ROWS_PER_ENTRY = 4;

    /** They cannot spill, so they may take only this fraction of the memory. */
    private static final int SHARE_OF_MEMORY = 8;

    /** What a table with room to spare takes for an entry, beside twice its value. */
    private static final int BYTES_PER_ENTRY = 128;

    /** Takes an opened column. Returns null if that is no dictionary, or is better grouped by value. */
    static @Nullable NumberedKey of(ColumnData key, Operation operation) {
        if (key.dictionaryOrNull() == null || key.entries().size() == 0) {
            return null;
        }
        ColumnData all = key.entries();
        if (all.size() > key.size() / ROWS_PER_ENTRY
                || 2 * all.usedBytes() + (long) BYTES_PER_ENTRY * all.size()
                        > operation.memory.obtainable() / SHARE_OF_MEMORY) {
            return null;
        }
        ColumnData compact = Dictionary.compact(key, operation);
        ColumnData entries = compact.entries();
        DistinctKeys distinct = new DistinctKeys(List.of(key.type()), operation);
        MemorySegment numbers = operation.memory.allocate((long) entries.size() * Integer.BYTES);
        distinct.add(new KeyColumns("entries", List.of(entries)), numbers, operation);
        return new NumberedKey(compact.withEntries(ColumnData.of(ColumnType.INT, numbers)), distinct.keys(0));
    }

    /** The values of some numbers, in the step's memory. */
    ColumnData decode(ColumnData some, Operation step) {
        return new Take(some.asRowIds("numbers", step), values.size(), step).flat(values, step.spill()::allocate);
    }
}

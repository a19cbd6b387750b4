package io.lanework.aggregate.internal;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.table.DistinctKeys;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key column whose dictionary's distinct entries have been numbered. The rows are grouped, partitioned and spilled by
 * those numbers, and only the groups get their values back.
 *
 * @param numbers an integer for each row: its code itself, unless entries repeat
 * @param values the value of each number
 * @param key the caller's column
 */
record NumberedKey(ColumnData numbers, ColumnData values, ColumnData key) {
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
        boolean repeats = distinct.size() < entries.size();
        return new NumberedKey(
                repeats ? compact.withEntries(ColumnData.of(ColumnType.INT, numbers)) : compact.codesWithNulls(),
                distinct.keys(0),
                key);
    }

    /** The values of some numbers, in the step's memory. Codes that serve as numbers are checked only here. */
    ColumnData decode(ColumnData some, Operation step) {
        try {
            return key.withEntries(values).withCodes(some).flat(step);
        } catch (IllegalArgumentException badCode) {
            KeyBatch batch = new KeyBatch(key.size());
            step.workers.forEachBatch(0, key.size(), (first, count) -> {
                batch.selectFrom((int) first, count);
                var _ = batch.atEntries(key); // names the caller's row
            });
            throw badCode;
        }
    }
}

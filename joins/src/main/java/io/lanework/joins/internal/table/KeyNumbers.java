package io.lanework.joins.internal.table;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.table.DistinctKeys;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Numbers the distinct strings of a table's key, so that the table can also be probed with ints. Any thread may look strings up. */
final class KeyNumbers {
    private final DistinctKeys strings;

    /** The number of each build row. */
    final MemorySegment ofRows;

    KeyNumbers(ColumnData key, Operation owner) {
        strings = new DistinctKeys(List.of(key.type()), owner);
        ofRows = owner.memory.allocate((long) key.size() * Integer.BYTES);
        try (Operation step = owner.nested()) {
            strings.add(new KeyColumns("keys", List.of(key)), ofRows, step);
        }
    }

    /** Writes the number of each of some strings, or -1 if no build row has it. */
    void find(ColumnData values, MemorySegment numbers, Operation step) {
        strings.find(new KeyColumns("entries", List.of(values)), numbers, step);
    }
}

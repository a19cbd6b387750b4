package io.lanework.joins.internal.table;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.RecurringEntries;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Turns the probe batches of one string key into {@link KeyNumbers}, while they keep coming with the same dictionary. Its entries are then
 * looked up once, and not each row.
 */
final class DictionaryMemo {

    private final StoredTable table;
    private final int place;
    private final Operation operation;
    private final RecurringEntries known;
    private final GrowableBuffer numberBuffer;
    private final GrowableBuffer rowBuffer;
    private @Nullable KeyBatch reader;

    private @Nullable ColumnData numbers;

    /** @param place that of the key in a batch */
    DictionaryMemo(StoredTable table, int place, Operation operation) {
        this.table = table;
        this.place = place;
        this.operation = operation;
        known = new RecurringEntries(operation);
        numberBuffer = new GrowableBuffer(operation);
        rowBuffer = new GrowableBuffer(operation);
    }

    /** Returns the numbers of an opened column's rows, until the next call; or the column itself, where that does not pay. */
    ColumnData numbersOf(ColumnData column) {
        if (!RecurringEntries.suits(column, operation.memory.limit() / 64)) {
            return column;
        }
        // A row with a null entry is null by its own bitmap.
        numbers = known.recurIn(column) ? numbers : null;
        ColumnData entries = column.entries();
        long rows = known.rows();
        // By now the rows have cost more than the entries will, and than numbering the table's own strings.
        KeyNumbers ofTable = numbers == null && rows >= entries.size() ? table.numbers(place, rows) : null;
        if (ofTable != null) {
            MemorySegment found = numberBuffer.atLeast((long) entries.size() * Integer.BYTES);
            try (Operation step = operation.nestedSerial()) {
                ofTable.find(entries.withoutNulls(), found, step);
            }
            numbers = ColumnData.of(ColumnType.INT, entries.size(), found);
        }
        return numbers == null ? column : decode(column.withEntries(numbers));
    }

    /** Unlike a take, this allocates nothing for each batch. */
    private ColumnData decode(ColumnData column) {
        KeyBatch batch = reader == null ? new KeyBatch(Segments.BATCH) : reader;
        reader = batch;
        MemorySegment out = rowBuffer.atLeast((long) column.size() * Integer.BYTES);
        operation.workers.forEachBatch(0, column.size(), (first, count) -> {
            batch.selectFrom((int) first, count);
            batch.load(column);
            batch.store(ColumnType.INT, out, first);
        });
        return ColumnData.of(ColumnType.INT, column.size(), out).withNullsOf(column);
    }
}

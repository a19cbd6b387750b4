package io.lanework.joins.internal.table;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Turns the probe batches of one string key into {@link KeyNumbers}, while they keep coming with the same dictionary. Its entries are then
 * looked up once, and not each row. The caller may refill their memory at any time, so they are recognized by their bytes.
 */
final class DictionaryMemo {
    /** Comparing so many bytes of entries costs less than looking up one row. */
    private static final int BYTES_PER_ROW = 128;

    private final StoredTable table;
    private final int place;
    private final Operation operation;
    private final GrowableBuffer offsets;
    private final GrowableBuffer data;
    private final GrowableBuffer numberBuffer;
    private final GrowableBuffer rowBuffer;
    private @Nullable KeyBatch reader;
    private @Nullable ColumnData known;
    private @Nullable ColumnData numbers;

    /** The rows that have come with the known entries. */
    private long rows;

    /** @param place that of the key in a batch */
    DictionaryMemo(StoredTable table, int place, Operation operation) {
        this.table = table;
        this.place = place;
        this.operation = operation;
        offsets = new GrowableBuffer(operation);
        data = new GrowableBuffer(operation);
        numberBuffer = new GrowableBuffer(operation);
        rowBuffer = new GrowableBuffer(operation);
    }

    /** Returns the numbers of an opened column's rows, until the next call; or the column itself, where that does not pay. */
    ColumnData numbersOf(ColumnData column) {
        ColumnData entries = column.entries();
        if (column.dictionaryOrNull() == null
                || !entries.isFlat()
                || entries.values().byteSize() + entries.data().byteSize()
                        > Math.min((long) BYTES_PER_ROW * column.size(), operation.memory.limit() / 64)) {
            return column;
        }
        if (!isKnown(entries)) {
            remember(entries);
        }
        rows += column.size();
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

    /** Which entries are null does not matter: the rows that have one are null by their own bitmap. */
    private boolean isKnown(ColumnData entries) {
        return known != null
                && known.width() == entries.width()
                && known.values().mismatch(entries.values()) < 0
                && known.data().mismatch(entries.data()) < 0;
    }

    private void remember(ColumnData entries) {
        known = numbers = null;
        rows = 0;
        known = ColumnData.ofBinary(copy(entries.values(), offsets), entries.width(), copy(entries.data(), data));
    }

    private static MemorySegment copy(MemorySegment bytes, GrowableBuffer buffer) {
        return buffer.atLeast(bytes.byteSize()).asSlice(0, bytes.byteSize()).copyFrom(bytes);
    }
}
